"""The chance of an overlap between two random sets. scipy.stats has it, but takes over a second to load."""

import math
from functools import lru_cache

import numpy as np

from kaosgui.arrays import Floats, Ints


@lru_cache(maxsize=4)
def _log_factorials(most: int) -> Floats:
    return np.array([math.lgamma(n + 1) for n in range(most + 1)])


def overlap_chance(total: Ints | int, first: Ints, second: Ints | int, overlap: Ints | int) -> Floats:
    """That sets of these two sizes, drawn from `total`, share exactly `overlap`. The arguments broadcast."""
    log_factorial = _log_factorials(int(np.max(total, initial=0)))

    def log_choose(n: Ints | int, k: Ints | int) -> Floats:
        whole, chosen, rest = (log_factorial.take(each, mode="clip") for each in (n, k, n - k))
        return np.where((k >= 0) & (k <= n), whole - chosen - rest, -np.inf)

    ways = log_choose(first, overlap) + log_choose(total - first, second - overlap)
    return np.exp(ways - log_choose(total, second))
