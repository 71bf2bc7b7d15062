"""What speaks for or against one outlier, as numbers and as hints. None of it reads the dataset's values."""

from dataclasses import dataclass
from math import exp, lgamma, log

import numpy as np

from kaosgui.analysis.kaos.parameters import Direction
from kaosgui.analysis.priority import CLEAR_DISTANCE, Part, Priority
from kaosgui.analysis.resemblance import Resemblance
from kaosgui.dataset import Dataset
from kaosgui.errors import counted, some

UNLIKELY = 0.01  # Neighbours suggest a change in copy number when chance would seldom give as many.
MANY_TISSUES = 10
TELLING_POINTS = 0.25  # A smaller part of the priority is not worth a word.


@dataclass(frozen=True)
class Neighbour:
    """Another gene of the band that is an outlier in the same sample."""

    feature: int
    gene: str
    expression: float
    median_distance: float  # From its own median in the sample's tissue.


@dataclass(frozen=True)
class Neighbourhood:
    band: str  # "17q12"
    genes: int  # The other genes of the band that were searched.
    outlying: tuple[Neighbour, ...]  # Furthest first.
    expected: float  # How many would be outliers, at the sample's rate over all genes.

    @property
    def suggests_copy_number(self) -> bool:
        """Whether several neighbours are outliers, and more than a Poisson count would likely reach."""
        found = len(self.outlying)
        if found < 2:
            return False
        fewer = sum(exp(n * log(self.expected) - self.expected - lgamma(n + 1)) for n in range(found))
        return 1 - fewer < UNLIKELY


@dataclass(frozen=True)
class Recurrence:
    """Another tissue where the feature is a clear outlier, whatever the filters."""

    tissue: str
    samples: tuple[str, ...]  # Furthest past the whisker first.
    measured: int


@dataclass(frozen=True)
class Evidence:
    gene: str
    sample: str
    tissue: str
    direction: Direction
    score: float
    parts: tuple[Part, ...]
    neighbourhood: Neighbourhood | None  # None where the gene's band is not known.
    resemblance: Resemblance | None  # None where tissues cannot be compared.
    recurrences: tuple[Recurrence, ...] | None  # Most samples first. None with one tissue.


def evidence(dataset: Dataset, priority: Priority, candidate: int) -> Evidence:
    """`candidate` is a position among `priority.candidates`."""
    candidates = priority.candidates
    sample = int(candidates.sample[candidate])
    return Evidence(
        gene=dataset.features.genes[candidates.feature[candidate]],
        sample=dataset.samples.names[sample],
        tissue=candidates.groups.names[candidates.group[candidate]],
        direction=candidates.detection.direction,
        score=float(priority.score[candidate]),
        parts=priority.parts(candidate),
        neighbourhood=_neighbourhood(dataset, priority, candidate),
        resemblance=priority.portraits.resemblance(sample),
        recurrences=_recurrences(dataset, priority, candidate) if len(candidates.groups) > 1 else None,
    )


def _neighbourhood(dataset: Dataset, priority: Priority, candidate: int) -> Neighbourhood | None:
    candidates, locations = priority.candidates, priority.locations
    feature = candidates.feature[candidate]
    band = locations.band[feature]
    if not band:
        return None
    searched = candidates.measured > 0
    beside = searched & (locations.band == band) & (locations.gene != locations.gene[feature])
    in_sample = np.flatnonzero(candidates.sample == candidates.sample[candidate])
    rows = in_sample[beside[candidates.feature[in_sample]]]
    distances = np.abs(candidates.expression[rows] - candidates.median[rows])

    furthest: dict[str, Neighbour] = {}  # One probe for each gene.
    for at in np.argsort(-distances, kind="stable"):
        other = int(candidates.feature[rows[at]])
        gene = dataset.features.genes[other]
        expression = float(candidates.expression[rows[at]])
        furthest.setdefault(gene, Neighbour(other, gene, expression, float(distances[at])))
    return Neighbourhood(
        band=locations.bands[band],
        genes=len(np.unique(locations.gene[beside])),
        outlying=tuple(furthest.values()),
        expected=float(np.count_nonzero(beside) * len(in_sample) / np.count_nonzero(searched)),
    )


def _recurrences(dataset: Dataset, priority: Priority, candidate: int) -> tuple[Recurrence, ...]:
    candidates = priority.candidates
    rows = np.flatnonzero(candidates.feature == candidates.feature[candidate])
    rows = rows[candidates.group[rows] != candidates.group[candidate]]
    rows = rows[candidates.whisker_distance[rows] >= CLEAR_DISTANCE]
    rows = rows[np.argsort(-candidates.whisker_distance[rows], kind="stable")]
    found = []
    for group in np.unique(candidates.group[rows]):
        own = rows[candidates.group[rows] == group]
        samples = tuple(dataset.samples.names[candidates.sample[own]])
        found.append(Recurrence(candidates.groups.names[group], samples, int(candidates.group_size[own[0]])))
    return tuple(sorted(found, key=lambda recurrence: -len(recurrence.samples)))


def hints(found: Evidence) -> list[str]:
    """A short line each on priority, neighbours, resemblance and recurrence, where there is something to say."""
    lines = [_priority_hint(found), _neighbour_hint(found), _resemblance_hint(found), _recurrence_hint(found)]
    return [line for line in lines if line]


def _priority_hint(found: Evidence) -> str:
    best_first = sorted(found.parts, key=lambda part: -part.points)
    reasons = [part.title.lower() for part in best_first[:2] if part.points >= TELLING_POINTS]
    if not reasons:
        return f"Priority {found.score:.1f}: nothing stands out."
    return f"Priority {found.score:.1f}, helped most by: {'; '.join(reasons)}."


def _neighbour_hint(found: Evidence) -> str:
    around = found.neighbourhood
    if around is None:
        return f"The cytoband of {found.gene} is not known, so its neighbours were not checked."
    if not around.genes:
        return f"No other gene on {around.band} was measured, so there are no neighbours to check."
    high, change = ("high", "an amplification") if found.direction == "up" else ("low", "a deletion")
    others = f"{counted(around.genes, 'other gene')} on {around.band}"
    if not around.outlying:
        return f"No sign of {change}: {found.sample} is not unusually {high} in the {others}."
    names = some((neighbour.gene for neighbour in around.outlying), 4)
    verb = "is" if len(around.outlying) == 1 else "are"
    seen = f"{len(around.outlying):,} of {others} {verb} {high} too ({names})"
    if around.suggests_copy_number:
        return f"{seen}, which may point to {change}."
    return f"{seen}, which could be chance."


def _resemblance_hint(found: Evidence) -> str:
    alike = found.resemblance
    if alike is None:
        return ""
    nearest = f"of its {counted(alike.nearest, 'closest sample')}"
    if alike.another:
        return (
            f"{found.sample} looks more like {alike.tissue} ({alike.in_tissue} {nearest}) than {alike.label} "
            "(none). The outlier may reflect another lineage, or a wrong label."
        )
    if alike.tissue == alike.label:
        return f"{found.sample} looks like other {alike.label} samples ({alike.in_label} {nearest})."
    return (
        f"{found.sample} resembles a mix of tissues, {alike.tissue} most ({alike.in_tissue} {nearest}, "
        f"against {alike.in_label or 'none'} for {alike.label}). That alone says little."
    )


def _recurrence_hint(found: Evidence) -> str:
    if found.recurrences is None:
        return ""
    if not found.recurrences:
        return f"{found.gene} is a clear outlier in no other tissue."
    tissues = some((f"{one.tissue} ({len(one.samples)} of {one.measured})" for one in found.recurrences), 3)
    line = f"{found.gene} is also a clear outlier in {counted(len(found.recurrences), 'other tissue')}: {tissues}."
    if len(found.recurrences) >= MANY_TISSUES:
        line += " A gene that is so often an outlier may simply vary a lot."
    return line
