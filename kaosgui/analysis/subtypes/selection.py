"""The four ways to choose the features that samples are clustered on."""

from dataclasses import dataclass, field

import numpy as np

from kaosgui.analysis.mcopa.calls import Calls
from kaosgui.analysis.rowwise import per_block, variances
from kaosgui.analysis.subtypes.moderated_t import moderated_t
from kaosgui.analysis.subtypes.parameters import Selection, SelectionLimits
from kaosgui.arrays import Floats, Ints
from kaosgui.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Selector:
    """Selects in the dataset and cohort of these mCOPA calls, reading the values once for each statistic."""

    calls: Calls
    _statistics: dict[Selection, Floats] = field(default_factory=dict)

    def select(self, selection: Selection, limits: SelectionLimits, progress: Progress = silent) -> Ints:
        """Ascending feature positions. There may be none."""
        if selection == "mcopa":
            return self.calls.features()
        if selection == "copa":
            return np.sort(self.calls.z.ranking(90)[: len(self.calls.features())])
        if selection not in self._statistics:
            self._statistics[selection] = self._measure(selection, progress)
        statistic = self._statistics[selection]
        if selection == "de":
            return np.flatnonzero(statistic < limits.max_adjusted_p)
        greatest = np.argsort(-statistic, kind="stable")[: limits.most_variable]
        return np.sort(greatest[statistic[greatest] > 0])

    def _measure(self, selection: Selection, progress: Progress) -> Floats:
        dataset, contrast = self.calls.z.dataset, self.calls.z.contrast
        if selection == "de":
            return moderated_t(dataset, contrast, progress).adjusted_p
        return per_block(dataset, contrast.samples, lambda _, values: (variances(values),), progress)[0]
