"""A result table: what the window lists, `kaos` prints and Python gets as a pandas table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kaosgui.arrays import Ints, factorize

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Coded:
    """The column `labels[codes]`, which a million rows can hold and sort without a copy of a label each."""

    labels: NDArray[Any]
    codes: Ints

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Any:
        return self.labels[self.codes[rows]]


Column = NDArray[Any] | Coded


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of one length. It stands in for pandas, whose import takes longer than a search."""

    columns: Mapping[str, Column]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name][:]

    def take(self, rows: Any) -> "Table":
        """The rows at these positions, in this mask or in this slice."""
        return Table(
            {
                name: Coded(column.labels, column.codes[rows]) if isinstance(column, Coded) else column[rows]
                for name, column in self.columns.items()
            }
        )

    def order(self, name: str, descending: bool = False) -> Ints:
        """The row positions sorted by one column. Ties keep their order, and missing numbers go last."""
        column = self.columns[name]
        if isinstance(column, Coded):
            key = factorize(column.labels)[1][column.codes]
        else:
            key = factorize(column)[1] if column.dtype == object else column
        if key.dtype.kind in "bu":
            key = key.astype(np.int64)
        return np.argsort(-key if descending else key, kind="stable")

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({name: self[name] for name in self.columns})
