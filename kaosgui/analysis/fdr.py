"""False discovery rates (Benjamini and Hochberg 1995, J R Stat Soc B 57:289)."""

import numpy as np

from kaosgui.arrays import Floats


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjusted p-values. NaN is no test, and stays NaN."""
    untested = np.isnan(p)
    # A p of 1 stays 1, and most pathways of a sample have it, so those are not sorted.
    small = np.flatnonzero(p < 1)
    order = small[np.argsort(p[small])]
    scaled = p[order] * np.count_nonzero(~untested) / np.arange(1, len(order) + 1)
    adjusted = np.where(untested, np.nan, 1.0)
    adjusted[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return adjusted
