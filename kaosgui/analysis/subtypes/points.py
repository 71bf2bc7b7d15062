"""Samples as points in the space of the selected features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kaosgui.analysis.preparation import Preparation
from kaosgui.arrays import Floats, Ints
from kaosgui.errors import KaosError, counted
from kaosgui.progress import Progress, silent

MIN_SAMPLES = 4
MAX_SAMPLES = 5000
MAX_VALUES = 25_000_000


@dataclass(frozen=True, eq=False)
class Points:
    features: Ints
    samples: Ints
    values: Floats  # Samples x features, with nothing missing.

    @cached_property
    def distances(self) -> Floats:
        return euclidean(self.values)


def read_points(
    preparation: Preparation, features: Ints, samples: Ints, progress: Progress = silent
) -> Points:
    """Of samples that the preparation kept. Features that it dropped are left out."""
    features = features[~np.isin(features, preparation.dropped_features)]
    check_samples(len(samples))
    if not len(features):
        raise KaosError("Every selected feature lacks too many values to be clustered on.")
    if len(features) * len(samples) > MAX_VALUES:
        raise KaosError(
            f"{len(features):,} features x {len(samples):,} samples is over the {MAX_VALUES:,} values that "
            "can be clustered. Select fewer features or samples."
        )
    values = preparation.dataset.read(features, samples, progress)
    return Points(features, samples, np.ascontiguousarray(values.T))


def check_samples(count: int) -> None:
    if not MIN_SAMPLES <= count <= MAX_SAMPLES:
        raise KaosError(
            f"Clustering takes {MIN_SAMPLES} to {MAX_SAMPLES:,} samples, and this choice has "
            f"{counted(count, 'sample')}.{' Narrow it with the sample filter.' * (count > MAX_SAMPLES)}"
        )


def euclidean(values: Floats) -> Floats:
    """The distance between every two rows, by one matrix product."""
    shifted = values - values[0]  # Small numbers lose less in the subtraction below.
    squared = shifted @ shifted.T
    lengths = squared.diagonal().copy()
    squared *= -2
    for row, length in zip(squared, lengths, strict=True):
        row += length + lengths
    return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)
