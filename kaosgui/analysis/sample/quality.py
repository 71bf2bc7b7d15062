"""Which samples have far too many outliers: a sign of poor RNA, a batch or a wrong label."""

from dataclasses import dataclass

import numpy as np

from kaosgui.arrays import Bools, Ints

IQRS = 3  # Tukey's "far out".
MEDIANS = 2  # Where counts hardly vary, a few more than usual are not far too many.
FEWEST = 10  # Nor are a handful, where most samples have none.
RULE = f"more than Q3 + {IQRS} × IQR of the samples' counts, than twice their median and than {FEWEST}"


@dataclass(frozen=True, eq=False)
class Burden:
    """The arrays have an entry for each sample of the dataset."""

    up: Ints
    down: Ints
    judged: Bools  # In a tissue that is large enough to have outliers.
    median: float
    limit: float

    @property
    def total(self) -> Ints:
        return self.up + self.down

    @property
    def too_many(self) -> Bools:
        return self.total > self.limit


def burden(up_samples: Ints, down_samples: Ints, judged: Bools) -> Burden:
    """Takes the sample of each outlier."""
    up, down = (np.bincount(samples, minlength=len(judged)) for samples in (up_samples, down_samples))
    q1, median, q3 = np.percentile((up + down)[judged], [25, 50, 75]) if judged.any() else (0, 0, 0)
    return Burden(
        up, down, judged, float(median), float(max(q3 + IQRS * (q3 - q1), MEDIANS * median, FEWEST))
    )
