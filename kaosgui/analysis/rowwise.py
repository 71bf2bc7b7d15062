"""Statistics of each row of a matrix, leaving out NaN, and of each feature of a dataset."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaosgui.arrays import Floats, Ints
from kaosgui.dataset import Block, Dataset
from kaosgui.progress import Progress


class SortedRows:
    """Rows sorted once, so that each quantile is a look-up. A row with no values gives NaN."""

    def __init__(self, values: Floats) -> None:
        self._ordered = np.sort(values, axis=1)
        self._rows = np.arange(len(values))
        self.missing = np.zeros(len(values), np.intp)
        # NaN sorts last, so a row's last value tells whether there is anything to count.
        gappy = np.flatnonzero(np.isnan(self._ordered[:, -1]))
        self.missing[gappy] = np.isnan(self._ordered[gappy]).sum(axis=1)
        self._last = np.maximum(values.shape[1] - 1 - self.missing, 0)

    def quantile(self, share: float) -> Floats:
        """R's type 7, in R's own order of operations, so that a value on a fence falls on the same side."""
        place = 1 + self._last * share
        whole = place.astype(np.intp)
        weight = place - whole
        low = self._ordered[self._rows, whole - 1]
        high = self._ordered[self._rows, np.minimum(whole, self._last)]
        return np.where(low == high, low, (1 - weight) * low + weight * high)


def moments(values: Floats) -> tuple[Ints, Floats, Floats]:
    """Each row's count of values, their mean (NaN with none) and their sum of squares about it."""
    present = ~np.isnan(values)
    count = present.sum(axis=1)
    # Measured from one of its own values, a constant row has a spread of exactly 0.
    origin = values[np.arange(len(values)), present.argmax(axis=1)]
    shifted = np.where(present, values - origin[:, None], 0)
    offset = shifted.sum(axis=1) / np.maximum(count, 1)
    shifted -= offset[:, None]
    shifted *= present
    return count, origin + offset, np.einsum("ij,ij->i", shifted, shifted)


def variances(values: Floats) -> Floats:
    """NaN for a row with fewer than two values."""
    count, _, squares = moments(values)
    return squares / np.where(count > 1, count - 1, np.nan)


def per_block(
    dataset: Dataset,
    samples: Ints,
    work: Callable[[Ints, Floats], tuple[NDArray[Any], ...]],
    progress: Progress,
    rows: Ints | None = None,
) -> list[NDArray[Any]]:
    """Run `work(rows, values of the samples)` on each block, on every core, and join each of its results."""

    def on_block(block: Block) -> tuple[NDArray[Any], ...]:
        return work(block.rows, block.values.take(samples, axis=1))

    parts = list(dataset.map_blocks(on_block, rows, progress))
    parts = parts or [work(np.empty(0, np.intp), np.empty((0, len(samples))))]
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]


def descending_ranks(scores: Floats) -> Floats:
    """Rank 1 for the greatest score. Equal scores share the best rank, and NaN has none."""
    return np.where(np.isnan(scores), np.nan, np.searchsorted(np.sort(-scores), -scores) + 1)
