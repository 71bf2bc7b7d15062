"""Whether a few tumours hold most of the calls, as a degraded or contaminated sample does."""

import numpy as np

from kaosgui.arrays import Ints

_FEWEST_CALLS = 10  # Below this, twice the mean is mere chance.


def dominant(counts: Ints) -> Ints:
    """The places of the counts over twice the mean, the greatest first, if they hold over half of all."""
    heavy = np.flatnonzero((counts > 2 * counts.mean()) & (counts >= _FEWEST_CALLS))
    if 2 * counts[heavy].sum() <= counts.sum():
        return heavy[:0]
    return heavy[np.argsort(-counts[heavy], kind="stable")]
