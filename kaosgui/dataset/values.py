"""A matrix that is read in blocks of whole features."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from kaosgui.arrays import Floats, Ints

BLOCK_BYTES = 1 << 20


def features_per_block(samples: int) -> int:
    return max(1, BLOCK_BYTES // (8 * samples))


class Block(NamedTuple):
    rows: Ints  # Feature positions, ascending.
    values: Floats  # Those features x all samples. Never write to it.


class Values(Protocol):
    """Stored values, wherever they lie. Several threads may read at once."""

    def blocks(self, rows: Ints | None = None) -> Iterator[Block]:
        """All features, or those at the ascending, distinct `rows`, in blocks of at most BLOCK_BYTES."""


@dataclass(frozen=True, eq=False)
class ArrayValues:
    """Values held in memory."""

    matrix: Floats

    def blocks(self, rows: Ints | None = None) -> Iterator[Block]:
        wanted = np.arange(len(self.matrix)) if rows is None else rows
        step = features_per_block(self.matrix.shape[1])
        for start in range(0, len(wanted), step):
            held = wanted[start : start + step]
            is_run = held[-1] - held[0] + 1 == len(held)
            yield Block(held, self.matrix[held[0] : held[-1] + 1] if is_run else self.matrix[held])
