"""Clusters against known labels, and the scores of several methods against one another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kaosgui.arrays import Floats, Ints, Texts, factorize
from kaosgui.errors import KaosError, some

SMALLEST_LABEL = 4


@dataclass(frozen=True, eq=False)
class Labels:
    """The known labels of the samples that are clustered."""

    names: Texts  # Those that are scored.
    too_small: Texts
    codes: Ints  # For each sample: a place in `names`, or -1.

    @classmethod
    def of(cls, labels: Texts, column: str) -> "Labels":
        names, codes = factorize(labels)
        large = np.bincount(codes, minlength=len(names)) >= SMALLEST_LABEL
        scored = large & (names != "")
        if np.count_nonzero(scored) < 2:
            raise KaosError(
                f"Scoring clusters takes two labels with at least {SMALLEST_LABEL} samples each, and "
                f"'{column}' has {'only ' + some(names[scored]) if scored.any() else 'none'}."
            )
        places = np.where(scored, np.cumsum(scored) - 1, -1)
        return cls(names[scored], names[~large & (names != "")], places[codes])

    def adjusted_rand(self, clusters: Ints) -> float:
        """Hubert and Arabie's index: 1 where the clusters are the labels, and about 0 by chance."""
        from sklearn.metrics import adjusted_rand_score

        scored = self.codes >= 0
        return float(adjusted_rand_score(self.codes[scored], clusters[scored]))


@dataclass(frozen=True)
class KruskalWallis:
    statistic: float
    df: int
    p: float

    def __str__(self) -> str:
        return f"H = {self.statistic:.2f}, df = {self.df}, p = {self.p:.2g}"


def kruskal_wallis(scores: Sequence[Floats]) -> KruskalWallis | None:
    """Do some methods score higher? An array a method, of which it takes two. NaN is left out."""
    from scipy.stats import kruskal

    groups = [kept for own in scores if len(kept := own[~np.isnan(own)])]
    if len(groups) < 2:
        return None
    if np.ptp(np.concatenate(groups)) == 0:
        return KruskalWallis(0.0, len(groups) - 1, 1.0)
    statistic, p = kruskal(*groups)
    return KruskalWallis(float(statistic), len(groups) - 1, float(p))
