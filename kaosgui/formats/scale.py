"""One pass over the values: what the transforms need of them, and which transform they call for."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from kaosgui.arrays import Floats, Ints, Texts
from kaosgui.dataset import ArrayValues, Block, Dataset, Values, features_per_block
from kaosgui.progress import Progress, in_threads, silent
from kaosgui.transforms import Scale, Transform

LOG_CEILING = 30  # Logarithms stay under this.
GENOME_WIDE = 5_000  # With fewer features, their sum is no measure of depth.
_FEW_VALUES = 1_000
_NO_LOGARITHM = 100
_JUDGED_BLOCKS = 16


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts over some features. Those of two blocks add up."""

    features: int
    cells: int
    measured: Ints  # Per sample.
    library_sizes: Floats
    infinite: int
    negative: int
    negative_squares: float
    large: int
    whole: bool
    minimum: float
    at_minimum: int

    def __add__(self, other: "Tally") -> "Tally":
        minimum = min(self.minimum, other.minimum)
        return Tally(
            self.features + other.features,
            self.cells + other.cells,
            self.measured + other.measured,
            self.library_sizes + other.library_sizes,
            self.infinite + other.infinite,
            self.negative + other.negative,
            self.negative_squares + other.negative_squares,
            self.large + other.large,
            self.whole and other.whole,
            minimum,
            sum(tally.at_minimum for tally in (self, other) if tally.minimum == minimum),
        )

    @property
    def finite(self) -> int:
        return int(self.measured.sum()) - self.infinite

    @property
    def scale(self) -> Scale:
        softening = 0.0
        if self.negative and self.negative >= self.finite / 100:
            softening = max(2.0, 2 * (self.negative_squares / self.negative) ** 0.5)
        return Scale(self.library_sizes, softening, self.infinite > 0)


def measure(values: Values, features: int, progress: Progress = silent) -> Tally:
    def add(total: Tally, tally: Tally) -> Tally:
        progress(total.features / features)
        return total + tally

    with np.errstate(over="ignore"):
        return reduce(add, in_threads(_tally, values.blocks()))


@np.errstate(over="ignore")
def _tally(block: Block) -> Tally:
    values = block.values
    minimum = float(np.fmin.reduce(values, axis=None, initial=np.inf))
    at_minimum = int(np.count_nonzero(values == minimum)) if minimum < 0 else 0
    measured = np.full(values.shape[1], len(values))
    infinite = 0
    finite = np.isfinite(values)
    if not finite.all():
        measured -= np.isnan(values).sum(axis=0)
        infinite = int(np.count_nonzero(np.isinf(values)))
        values = np.where(finite, values, 0)
    below = np.minimum(values, 0) if minimum < 0 else np.zeros(1)
    return Tally(
        len(values),
        values.size,
        measured,
        (values - below if minimum < 0 else values).sum(axis=0),
        infinite,
        int(np.count_nonzero(below < 0)),
        float(np.square(below).sum()),
        int(np.count_nonzero(values >= LOG_CEILING)),
        all(np.array_equal(part, np.rint(part)) for part in (values[0], values)),
        minimum,
        at_minimum,
    )


def guess_transform(tally: Tally, values: Values, features: int) -> tuple[Transform, str]:
    """The transform and the reason for it. A preview has tallied only some of the `features`."""
    # Shallow libraries can have a small 99th percentile, but logarithms are never all whole.
    if tally.whole and tally.minimum >= 0 and tally.large and features >= GENOME_WIDE:
        return "log2-cpm", "the values look like raw counts"
    if tally.large > tally.finite / 100:
        return "log2", "the values look linear"
    # In a small panel, the few genes that are on can be all that shows the scale.
    is_small = tally.cells < _FEW_VALUES and tally.minimum >= 0
    if is_small and any(
        np.isfinite(each.values[each.values >= _NO_LOGARITHM]).any() for each in values.blocks()
    ):
        return "log2", "some values are too large to be logarithms"
    # A floor above -1 comes from no small pseudocount, and one cell is no floor.
    floored = tally.minimum < -1 and tally.at_minimum > max(tally.cells / 100, 1)
    if (floored or (tally.minimum == -np.inf and tally.at_minimum > tally.cells / 100)) and not _is_centred(
        values, tally.features
    ):
        return (
            "relog",
            f"the values look like logarithms whose zeros lie far below the rest, at {tally.minimum:.3g}",
        )
    if is_small:
        return (
            "none",
            "the values could be logarithms already. So few prove little: if they are linear, choose log2",
        )
    return "none", "the values look like logarithms already"


def fitting_transform(dataset: Dataset) -> Transform:
    """The guess for a stored dataset, from blocks spread over it."""
    features, step = len(dataset.features), features_per_block(len(dataset.samples))
    block = np.arange(features) // step
    rows = np.flatnonzero(block % (block[-1] // _JUDGED_BLOCKS + 1) == 0)
    values = ArrayValues(np.vstack([each.values for each in dataset.values.blocks(rows)]))
    return guess_transform(measure(values, len(rows)), values, features)[0]


def doubt(chosen: Transform, guess: Transform) -> str:
    """What is wrong with a transform that the values contradict, or ""."""
    takes_logarithm, needs_logarithm = (each in ("log2", "log2-cpm") for each in (chosen, guess))
    if takes_logarithm and not needs_logarithm:
        return "The values look like logarithms already. Taking the logarithm twice would hide outliers."
    if needs_logarithm and not takes_logarithm:
        kind = "like raw counts" if guess == "log2-cpm" else "linear"
        return f"The values look {kind}. Without a logarithm, highly expressed genes would pass for outliers."
    if (chosen, guess) == ("log2", "log2-cpm"):
        return (
            "The values look like raw counts. Without CPM, deeply sequenced samples would pass for outliers."
        )
    return ""


def smoothing_note(transform: Transform, scale: Scale) -> str:
    if transform == "log2" and scale.softening:
        return "Some values are negative, so this is the smooth log2, which keeps their order."
    return ""


@np.errstate(all="ignore")
def _is_centred(values: Values, features: int) -> bool:
    """Whether most genes lie about zero, as log ratios and z-scores do."""
    rows = np.arange(0, features, max(1, features // 500))
    centred = 0
    for block in values.blocks(rows):
        finite = np.isfinite(block.values)
        kept = np.where(finite, block.values, 0)
        mean = kept.sum(axis=1) / finite.sum(axis=1)
        variance = np.square(kept).sum(axis=1) / finite.sum(axis=1) - mean**2
        centred += int(np.count_nonzero(mean**2 <= variance / 4))
    return centred > len(rows) / 2


def small_libraries(names: Texts, scale: Scale) -> tuple[str, ...]:
    """The samples with under a tenth of the median depth, where a single read looks like expression."""
    sizes = scale.library_sizes
    return tuple(names[sizes < np.median(sizes[sizes > 0]) / 10]) if sizes.any() else ()
