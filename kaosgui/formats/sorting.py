"""Tell a matrix from the files that describe its samples and features."""

from pathlib import Path
from typing import Literal

from kaosgui.errors import KaosError
from kaosgui.formats import gct, geo
from kaosgui.formats.columns import head_of
from kaosgui.formats.names import FEATURE, SAMPLE, is_named
from kaosgui.formats.orientation import gene_share, is_long
from kaosgui.formats.sources import is_hdf5, sources_in
from kaosgui.formats.tables import open_tables

Kind = Literal["matrix", "samples", "features"]


def kinds_of(paths: list[Path]) -> dict[Path, Kind]:
    """The file richest in numbers is the matrix, and so is any other that is nearly all numbers."""
    if len(paths) == 1:
        return {paths[0]: "matrix"}
    judged = {path: _judge(path) for path in paths}
    richest = max(paths, key=lambda path: judged[path][0])
    return {
        path: "matrix" if path == richest or share > 0.9 else kind for path, (share, kind) in judged.items()
    }


def _judge(path: Path) -> tuple[float, Kind]:
    """The share of columns that hold numbers, and what the file is if it is not the matrix."""
    if path.is_dir() or is_hdf5(path):
        return 1, "matrix"
    if gct.is_cls(sources_in(path)[0]):
        return 0, "samples"
    head = max(map(head_of, open_tables(path)), key=lambda head: head.numeric.sum())
    table = head.table
    if table.is_geo:
        is_platform = "platform" in table.preamble[-1]
        return (1 if table.head and geo.is_series(table) else 0), "features" if is_platform else "samples"
    if not table.head:
        raise KaosError(f"{table.name} has no rows under its header on line {table.header_line}.")
    if gct.declared(table) or is_long(head):
        return 1, "matrix"
    first = range(min(3, len(head.names)))
    names_genes = any(is_named(FEATURE, head.names[at]) or gene_share(head.column(at)) > 0.5 for at in first)
    names_samples = any(is_named(SAMPLE, head.names[at]) for at in first)
    return float(head.numeric.mean()), "features" if names_genes and not names_samples else "samples"
