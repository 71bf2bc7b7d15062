"""GTI, the gene tissue index (Mpindi et al. 2011, PLoS ONE 6:e17259)."""

import numpy as np

from kaosgui.analysis.contrast import Contrast
from kaosgui.analysis.rowwise import SortedRows, per_block
from kaosgui.arrays import Floats, Ints
from kaosgui.dataset import Dataset
from kaosgui.progress import Progress, silent


def gti(dataset: Dataset, contrast: Contrast, progress: Progress = silent) -> Floats:
    """The tumours' index minus the normals'. NaN where the cutoff is negative: the index is then no share."""

    def score(rows: Ints, values: Floats) -> tuple[Floats]:
        cutoff = cutoffs(values)
        cutoff[cutoff < 0] = np.nan
        tumours, normals = (_index(own, cutoff) for own in np.hsplit(values, [len(contrast.cases)]))
        return (tumours - normals,)

    return per_block(dataset, contrast.samples, score, progress)[0]


def cutoffs(values: Floats) -> Floats:
    """Each row's Q3 + IQR."""
    ordered = SortedRows(values)
    q1, q3 = ordered.quantile(0.25), ordered.quantile(0.75)
    return q3 + (q3 - q1)


def _index(values: Floats, cutoff: Floats) -> Floats:
    """The share of samples above the cutoff, times the share of their mean that lies above it."""
    above = values > cutoff[:, None]
    count = above.sum(axis=1)
    mean = np.where(count > 0, values.sum(axis=1, where=above) / np.maximum(count, 1), 1)
    size = np.count_nonzero(~np.isnan(values), axis=1)
    return count / np.where(size > 0, size, np.nan) * (mean - cutoff) / mean + 0.0
