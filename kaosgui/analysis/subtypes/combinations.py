"""Every feature selection with every clustering, scored against known labels: the mCOPA paper's Table 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

import numpy as np

from kaosgui.analysis.preparation import Preparation
from kaosgui.analysis.subtypes.clues import clues
from kaosgui.analysis.subtypes.clustering import cluster
from kaosgui.analysis.subtypes.parameters import Method, Partitioning, Selection, SelectionLimits
from kaosgui.analysis.subtypes.points import Points, check_samples, read_points
from kaosgui.analysis.subtypes.scoring import Labels
from kaosgui.analysis.subtypes.selection import Selector
from kaosgui.arrays import Floats, Ints, Texts
from kaosgui.errors import KaosError
from kaosgui.progress import Progress, part, silent

SELECTIONS: tuple[Selection, ...] = get_args(Selection)
METHODS: tuple[Method, ...] = ("kmeans", "pam", "clues_ch", "clues_silhouette")


@dataclass(frozen=True, eq=False)
class Combinations:
    limits: SelectionLimits
    parameters: Partitioning
    samples: Ints
    labels: Labels
    features: Mapping[Selection, Ints]
    adjusted_rand: Floats  # SELECTIONS x METHODS, with NaN for what could not be run.
    problems: Mapping[Selection, str]  # Why not.

    @property
    def overlaps(self) -> Ints:
        """SELECTIONS x SELECTIONS: how many features two selections share."""
        sets = [self.features[selection] for selection in SELECTIONS]
        return np.array([[len(np.intersect1d(one, other)) for other in sets] for one in sets])


def compare(
    selector: Selector,
    preparation: Preparation,
    labels: Texts,
    limits: SelectionLimits,
    parameters: Partitioning,
    progress: Progress = silent,
) -> Combinations:
    """Cluster each prepared sample that has a label. `labels` has an entry for every sample of the dataset."""
    samples = np.sort(preparation.samples[labels[preparation.samples] != ""])
    known = Labels.of(labels[samples])
    check_samples(len(samples))
    features = dict.fromkeys(SELECTIONS, samples[:0])
    scores = np.full((len(SELECTIONS), len(METHODS)), np.nan)
    problems = {}

    def score(points: Points, row: Floats, own: Progress) -> None:
        for at, method in enumerate(METHODS[:2]):
            found = cluster(points, method, parameters, len(known.names), part(own, at / 5, (at + 1) / 5))
            row[at] = known.adjusted_rand(found.clusters)
        row[2:] = [
            known.adjusted_rand(found) for found in clues(points, ["ch", "silhouette"], part(own, 0.4, 1))
        ]

    for at, selection in enumerate(SELECTIONS):
        own = part(progress, at / len(SELECTIONS), (at + 1) / len(SELECTIONS))
        # One selection that comes up empty, or too large, must not cost the user the other three.
        try:
            features[selection] = selector.select(selection, limits, part(own, 0, 0.1))
            points = read_points(preparation, features[selection], samples, part(own, 0.1, 0.2))
            score(points, scores[at], part(own, 0.2, 1))
        except KaosError as problem:
            problems[selection] = str(problem)
    if np.isnan(scores).all():
        raise KaosError(" ".join(dict.fromkeys(problems.values())))
    return Combinations(limits, parameters, samples, known, features, scores, problems)
