"""The KAOS search and its figures."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kaosgui.workflows import outliers
from kaosgui.workflows.api.frames import frame
from kaosgui.workflows.datasets import DatabaseLike
from kaosgui.workflows.request import DatasetLike, requested

if TYPE_CHECKING:
    import pandas as pd


def search(
    dataset: DatasetLike,
    *,
    db: DatabaseLike = None,
    criteria: str | Path | None = None,
    saved_search: str | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """The outliers. `settings` are criteria by name, such as `gene_set="kinases"` or `max_rank=None`."""
    with requested(dataset, db, criteria, saved_search, settings) as request:
        found = outliers.search(request.session, request.criteria)
    return frame(found.table, request, [found.summary, *found.notes])
