"""A control for each criterion, made from its declaration."""

from kaosgui.gui.common.controls.base import Control
from kaosgui.gui.common.controls.choices import ChoiceControl, ColumnControl, SwitchControl
from kaosgui.gui.common.controls.gene_set import GeneSetControl
from kaosgui.gui.common.controls.labels import ColumnsControl, SampleFilterControl, TissuesControl
from kaosgui.gui.common.controls.names import GeneControl, SampleControl
from kaosgui.gui.common.controls.numbers import NumberControl, RankCapControl
from kaosgui.gui.common.state import State
from kaosgui.workflows.criteria import declared

# The criteria whose choices come from the dataset. The others need only their declaration.
_SPECIAL: dict[str, type[Control]] = {
    "gene_set": GeneSetControl,
    "gene": GeneControl,
    "sample": SampleControl,
    "tissue": TissuesControl,
    "group_by": ColumnControl,
    "sample_filter": SampleFilterControl,
    "columns": ColumnsControl,
    "max_rank": RankCapControl,
}


def make_control(state: State, name: str) -> Control:
    criterion = declared()[name]
    if name in _SPECIAL:
        return _SPECIAL[name](state, criterion)
    kind = SwitchControl if criterion.is_switch else NumberControl if criterion.number else ChoiceControl
    return kind(state, criterion)
