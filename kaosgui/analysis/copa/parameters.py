"""What a user sets in COPA. The panel, the flags and the criteria file all follow from this."""

from typing import Annotated

from msgspec import Meta

from kaosgui.analysis.parameters import Parameters
from kaosgui.analysis.robust_z import Percentile

MAX_TOP = 1_000_000


class Cutoff(Parameters, frozen=True):
    """What makes a value an outlier."""

    cutoff: Annotated[
        float,
        Meta(
            title="Cutoff",
            description="An outlier has a robust z above this.",
            ge=0,
            le=1000,
            extra={"step": 0.5},
        ),
    ] = 5.0


class PairFilters(Parameters, frozen=True):
    """Which genes are paired, and which pairs count."""

    max_normals: Annotated[
        int,
        Meta(
            title="Outlying normals", description="Drop genes with more outlying normals.", ge=0, le=100_000
        ),
    ] = 0
    count_quantile: Annotated[
        float,
        Meta(
            title="Count quantile",
            description="Keep genes whose count of outlying tumours reaches this quantile of all counts.",
            ge=0,
            le=1,
            extra={"step": 0.01},
        ),
    ] = 0.95
    max_overlap: Annotated[
        int,
        Meta(title="Shared tumours", description="Drop pairs that share more outliers.", ge=0, le=100_000),
    ] = 0


class PairView(Parameters, frozen=True):
    """What is listed. It changes no score."""

    top: Annotated[
        int,
        Meta(
            title="List the best",
            description="List this many of the best pairs or genes.",
            ge=1,
            le=MAX_TOP,
            extra={"step": 50},
        ),
    ] = 200
    partners_of: Annotated[
        str,
        Meta(
            title="Partners of",
            description="List only the pairs that hold this gene.",
            extra={"names": "gene"},
        ),
    ] = ""
    percentile: Annotated[
        Percentile,
        Meta(
            title="Percentile",
            description="Rank single genes by this percentile of their robust z.",
            extra={"captions": {75: "75th", 90: "90th", 95: "95th"}},
        ),
    ] = 90


class Shuffles(Parameters, frozen=True):
    """The permutation test."""

    permutations: Annotated[
        int,
        Meta(
            title="Shuffles",
            description="How often to shuffle the class labels.",
            ge=1,
            le=1_000_000,
            extra={"step": 500},
        ),
    ] = 1000
    seed: Annotated[
        int,
        Meta(title="Seed", description="The same seed gives the same shuffles.", ge=0, le=2**31 - 1),
    ] = 0
