"""Average linkage on 1 - Pearson correlation, as in Figure 2 of the mCOPA paper."""

from dataclasses import dataclass

import numpy as np

from kaosgui.analysis.subtypes.points import BATCH
from kaosgui.arrays import Floats, Ints
from kaosgui.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Dendrogram:
    merges: Floats  # scipy's linkage matrix.
    order: Ints  # The rows, from the first leaf to the last.

    def cut(self, clusters: int) -> Ints:
        """Each row's cluster when the last merges are undone, even where they tie in height."""
        leaves = len(self.order)
        top = np.arange(2 * leaves - 1)
        for merge in reversed(range(leaves - clusters)):
            top[self.merges[merge, :2].astype(int)] = top[leaves + merge]
        return np.unique(top[:leaves], return_inverse=True)[1]


def dendrogram(rows: Floats, progress: Progress = silent) -> Dendrogram:
    """Pass `points.values` for the samples, and its transpose for the features.

    A constant row is taken to correlate with nothing.
    """
    # scipy's own linkage gives the same tree, but holds the interpreter's lock and so freezes the window.
    from fastcluster import linkage
    from scipy.cluster.hierarchy import leaves_list

    if len(rows) == 1:
        return Dendrogram(np.empty((0, 4)), np.zeros(1, np.intp))
    unit = rows - rows[:, :1]
    unit -= unit.mean(axis=1, keepdims=True)
    unit /= np.maximum(np.linalg.norm(unit, axis=1, keepdims=True), np.finfo(float).tiny)
    distances = np.empty(len(rows) * (len(rows) - 1) // 2)
    done = 0
    for start in range(0, len(rows), BATCH):
        progress(done / len(distances))
        correlations = unit[start : start + BATCH] @ unit[start:].T
        later = correlations[np.arange(len(correlations))[:, None] < np.arange(len(rows) - start)]
        distances[done : done + len(later)] = np.maximum(1 - later, 0)
        done += len(later)
    merges = linkage(distances, "average", preserve_input=False)
    return Dendrogram(merges, leaves_list(merges))
