"""Results as a script receives them."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from kaosgui.table import Table
from kaosgui.workflows.request import Request

if TYPE_CHECKING:
    import pandas as pd


def frame(table: Table, request: Request, notes: Iterable[str] = ()) -> "pd.DataFrame":
    """The notes are in `attrs["notes"]`. Criteria that had to change for this dataset also warn."""
    for note in request.notes:
        warnings.warn(note, stacklevel=3)
    result = table.to_pandas()
    result.attrs["notes"] = [*request.notes, *notes]
    return result
