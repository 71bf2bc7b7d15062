"""ZODET, z-score outlier detection against the normals (Roden et al. 2014, PLoS ONE 9:e81123)."""

from statistics import NormalDist

import numpy as np

from kaosgui.analysis.contrast import Contrast
from kaosgui.analysis.rowwise import moments, per_block
from kaosgui.arrays import Floats, Ints
from kaosgui.dataset import Dataset
from kaosgui.progress import Progress, silent

CRITICAL_Z = NormalDist().inv_cdf(1 - 0.01 / 2)


def zodet(dataset: Dataset, contrast: Contrast, progress: Progress = silent) -> Floats:
    """Each feature's count of tumours at a two-sided p under 0.01. NaN where the normals do not vary."""

    def score(rows: Ints, values: Floats) -> tuple[Floats]:
        tumours, normals = np.hsplit(values, [len(contrast.cases)])
        low, high = bounds(normals)
        outlying = np.count_nonzero((tumours < low[:, None]) | (tumours > high[:, None]), axis=1)
        return (np.where(np.isnan(low), np.nan, outlying),)

    return per_block(dataset, contrast.samples, score, progress)[0]


def bounds(normals: Floats) -> tuple[Floats, Floats]:
    """For each row, the values below and above which a tumour counts."""
    count, mean, squares = moments(normals)
    reach = CRITICAL_Z * np.sqrt(np.where(squares > 0, squares, np.nan) / np.maximum(count - 1, 1))
    return mean - reach, mean + reach
