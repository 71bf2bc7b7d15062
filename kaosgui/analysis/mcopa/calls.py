"""The fold rule, the calls that pass it, and what is read from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kaosgui.analysis.mcopa.fences import DOWN, UP, Cells, Fences
from kaosgui.analysis.mcopa.parameters import FoldRule, Percentiles, Sides
from kaosgui.analysis.robust_z import RobustZ
from kaosgui.analysis.rowwise import SortedRows
from kaosgui.arrays import Bools, Floats, Ints
from kaosgui.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Tails:
    """Percentiles of z, as features x (UP, DOWN). They are NaN for a feature that cannot be called anyway."""

    fences: Fences
    parameters: Percentiles
    candidates: Bools  # Some tumour is past the fence, and no normal.
    tumours: Floats
    normals: Floats


def measure_tails(fences: Fences, parameters: Percentiles, progress: Progress = silent) -> Tails:
    candidates = (fences.tumours > 0) & (fences.normals == 0)
    rows = np.flatnonzero(candidates.any(axis=1))
    shares = parameters.upper_percentile / 100, parameters.lower_percentile / 100

    def measure(_: Ints, values: Floats) -> tuple[Floats, ...]:
        classes = map(SortedRows, np.hsplit(values, [len(fences.z.contrast.cases)]))
        return tuple(np.stack([ordered.quantile(share) for share in shares], axis=1) for ordered in classes)

    tumours, normals = np.full((2, *candidates.shape), np.nan)
    tumours[rows], normals[rows] = fences.z.per_block(measure, progress, rows)
    return Tails(fences, parameters, candidates, tumours, normals)


@dataclass(frozen=True, eq=False)
class Calls:
    """The masks are features x (UP, DOWN). Lists of features are ascending positions."""

    tails: Tails
    parameters: FoldRule
    called: Bools
    removed: Bools  # What the fold rule alone stopped.

    @property
    def z(self) -> RobustZ:
        return self.tails.fences.z

    @property
    def why_none(self) -> str:
        """Why nothing is called, or "" where something is."""
        if self.called.any():
            return ""
        if self.removed.any():
            return "The fold rule removed every feature that had an outlier. Lower it, or switch it off."
        if self.tails.fences.tumours.any():
            return "Wherever a tumour lies past a fence, a normal does too."
        return "No tumour lies past a fence in any feature. That takes at least four tumours."

    def features(self, sides: Sides = "both") -> Ints:
        return np.flatnonzero(_only(self.called, sides).any(axis=1))

    def removed_features(self, sides: Sides = "both") -> Ints:
        return np.flatnonzero(_only(self.removed, sides).any(axis=1))

    def cells(self, sides: Sides = "both", samples: Ints | None = None) -> Cells:
        """The calls one by one, in all tumours or in these."""
        cells = self._cells
        kept = _only(self.called, sides)[cells.feature, cells.side]
        return cells.take(kept if samples is None else kept & np.isin(cells.sample, samples))

    def profile(self, features: Ints) -> Ints:
        """These features x the cohort's cases, as 1, -1 and 0."""
        distinct, place = np.unique(features, return_inverse=True)
        cells = self._cells.take(np.isin(self._cells.feature, distinct))
        profile = np.zeros((len(distinct), len(self.z.dataset.samples)), np.int8)
        profile[np.searchsorted(distinct, cells.feature), cells.sample] = cells.call
        return profile[place][:, self.z.contrast.cases]

    def subtype_cells(self, samples: Ints, sides: Sides = "both") -> Cells:
        """The calls of the features that are outliers in these samples and in no other tumour."""
        cells = self.cells(sides)
        elsewhere = cells.feature[~np.isin(cells.sample, samples)]
        return cells.take(~np.isin(cells.feature, elsewhere))

    def subtype_features(self, samples: Ints, sides: Sides = "both") -> Ints:
        return np.unique(self.subtype_cells(samples, sides).feature)

    def sharing(self, sides: Sides = "both", samples: Ints | None = None) -> Ints:
        """How many features are outliers in exactly 1, 2, 3 and so on of the tumours, or of these."""
        return np.bincount(np.bincount(self.cells(sides, samples).feature))[1:]

    def suppressor_candidates(self, gene_set: Ints) -> Ints:
        """The down features among these."""
        return np.intersect1d(self.features("down"), gene_set)

    @cached_property
    def _cells(self) -> Cells:
        cells = self.tails.fences.cells
        return cells.take(self.called[cells.feature, cells.side])


def _only(mask: Bools, sides: Sides) -> Bools:
    wanted = np.empty(2, bool)
    wanted[[UP, DOWN]] = sides != "down", sides != "up"
    return mask & wanted


def call_outliers(tails: Tails, parameters: FoldRule) -> Calls:
    called = tails.candidates
    if parameters.min_fold is not None:
        called = called & (np.abs(tails.tumours) > parameters.min_fold * np.abs(tails.normals))
    return Calls(tails, parameters, called, tails.candidates & ~called)
