"""Read a table whose rows are genes or samples, a piece at a time."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from kaosgui.arrays import Bools, Floats, Texts, texts
from kaosgui.errors import KaosError, counted, some
from kaosgui.formats import numbers
from kaosgui.formats.columns import Head
from kaosgui.formats.contents import Columns, Contents
from kaosgui.formats.layout import Layout
from kaosgui.formats.names import SUMMARY
from kaosgui.formats.options import Decisions
from kaosgui.formats.spool import Spool
from kaosgui.formats.tables import Cells, TextTable
from kaosgui.progress import Progress

_NAME_PIECES = 256  # How far a preview looks for the names of samples in rows.
# DepMap lists a model once for each time that it was sequenced.
_DEFAULT_ENTRY = "IsDefaultEntryForModel"


class _Rows(NamedTuple):
    labels: list[Texts]  # The ids first.
    values: Floats
    summaries: list[str]
    other_entries: int
    done: float


def values_of(table: TextTable, cells: Cells, columns: list[int], decimal: str, id_column: int) -> Floats:
    try:
        return numbers.parse(cells.take(columns), decimal, table.separator).reshape(len(cells), len(columns))
    except numbers.NotANumber as fault:
        row, column = divmod(fault.at, len(columns))
        raise KaosError(
            f"Line {cells.lines[row]} of {table.name} ('{cells.labels(id_column)[row][:40]}') has "
            f"'{fault.text[:40]}' in column '{table.column_names()[columns[column]]}', which is not a number. "
            "Correct it, or leave the cell empty if the value is missing."
        ) from None


def read_matrix(head: Head, layout: Layout, decisions: Decisions, progress: Progress) -> Contents:
    table = head.table
    first_line = table.head[head.skipped].line
    label_columns = [layout.id_column, *layout.labels]
    names = [head.names[at] for at in label_columns]

    def read(cells: Cells, with_values: bool = True) -> _Rows:
        labels = [cells.labels(at) for at in label_columns]
        summaries = _is_any(map(SUMMARY.fullmatch, labels[0]))
        others = np.zeros(len(cells), bool)
        if _DEFAULT_ENTRY in names:
            others = _is_any(
                label.lower() in ("no", "false") for label in labels[names.index(_DEFAULT_ENTRY)]
            )
        kept = ~(summaries | others)
        values = np.empty((0, 0))
        if with_values:
            values = values_of(table, cells.only(kept), layout.values, layout.decimal, layout.id_column)
        left_out = labels[0][summaries].tolist()
        return _Rows([column[kept] for column in labels], values, left_out, int(others.sum()), cells.done)

    spool = Spool(len(layout.values), layout.samples_in_rows)
    parts: list[_Rows] = []
    pieces = table.map(read, first_line)
    for rows in islice(pieces, decisions.most_pieces):
        progress(rows.done)
        spool.append(rows.values)
        parts.append(rows._replace(values=np.empty((0, 0))))
    spool.flush()
    is_whole = next(pieces, None) is None
    if not is_whole and layout.samples_in_rows:
        parts = []
        named = table.map(lambda cells: read(cells, False), first_line, width=max(label_columns) + 1)
        for rows in islice(named, _NAME_PIECES):
            progress(rows.done)
            parts.append(rows)

    ids, *labels = (np.concatenate(column) for column in zip(*(rows.labels for rows in parts), strict=True))
    if not len(ids):
        raise KaosError(f"{table.name} has a header but no rows of values.")
    if summaries := [name for rows in parts for name in rows.summaries]:
        decisions.note(f"Left out rows that sum up the others: {some(summaries)}.")
    if others := sum(rows.other_entries for rows in parts):
        decisions.note(f"Left out {counted(others, 'row')} where {_DEFAULT_ENTRY} is No.")
    down = {name: column for name, column in zip(names[1:], labels, strict=True) if column.any()}
    across = _label_rows(head, layout)
    headings = texts(table.header[at] for at in layout.values)
    share = 1 if is_whole else parts[-1].done
    if layout.samples_in_rows:
        symbols = None if layout.symbols is None else texts(layout.symbols)
        return Contents(
            headings, ids, spool, "", symbols, across, down, samples_read=share, is_whole=is_whole
        )
    if layout.is_one_sample:
        headings = texts([table.source.stem])
    return Contents(
        ids, headings, spool, names[0], None, down, across, features_read=share, is_whole=is_whole
    )


def _is_any(findings: Iterable[object]) -> Bools:
    return np.fromiter(map(bool, findings), bool)


def _label_rows(head: Head, layout: Layout) -> Columns:
    rows = (row.cells for row in head.table.head[: head.skipped])
    columns = {
        cells[layout.id_column] or f"row {at + 1}": texts(cells[column] for column in layout.values)
        for at, cells in enumerate(rows)
    }
    return {name: labels for name, labels in columns.items() if labels.any()}
