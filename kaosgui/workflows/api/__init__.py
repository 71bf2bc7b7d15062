"""The Python API. Tables come back as pandas data frames.

from kaosgui.workflows import api as kaos

kaos.import_dataset("matrix.tsv.gz", "mine", samples="samples.tsv")
hits = kaos.search("mine", gene_set="kinases", min_distance=2)

An analysis takes a dataset's name or a session, criteria by name, and `db`, `criteria` (a file) and
`saved_search`. Those beside `search` also take `figure` (a file to save), with `row`, `size` and `overwrite`.
"""

from kaosgui.errors import KaosError
from kaosgui.workflows.api.datasets import export_annotation, export_matrix, list_datasets, open_session
from kaosgui.workflows.api.outliers import figure, search
from kaosgui.workflows.figure_size import figure_size

__all__ = [
    "KaosError",
    "export_annotation",
    "export_matrix",
    "figure",
    "figure_size",
    "list_datasets",
    "open_session",
    "search",
]
