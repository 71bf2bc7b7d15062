"""What a user sets in a search for subtypes. The panel, the flags and the criteria file follow from this."""

from typing import Annotated, Literal

from msgspec import Meta

from kaosgui.analysis.kaos.parameters import Parameters

Selection = Literal["mcopa", "copa", "de", "variance"]
Method = Literal["kmeans", "pam", "clues_ch", "clues_silhouette", "hierarchical"]


class SelectionLimits(Parameters, frozen=True):
    """How many features each selection takes. mCOPA's own parameters decide for mCOPA and COPA."""

    max_adjusted_p: Annotated[
        float,
        Meta(
            title="Adjusted p", description="Differential expression takes features below this.", ge=0, le=1
        ),
    ] = 0.01
    most_variable: Annotated[
        int,
        Meta(title="Most variable", description="Variance takes this many features.", ge=1, le=100_000),
    ] = 1000


class Partitioning(Parameters, frozen=True):
    """What the clusterings depend on. clues needs neither."""

    clusters: Annotated[
        Annotated[int, Meta(ge=2, le=100, extra={"start": 3})] | None,
        Meta(title="Clusters", description="How many clusters to make. By default, one for each label."),
    ] = None
    kmeans_seed: Annotated[
        int,
        Meta(title="k-means seed", description="The same seed gives the same starts.", ge=0, le=2**31 - 1),
    ] = 0


class SubtypeView(Parameters, frozen=True):
    """The one combination that the heat map shows, and the labels that score it."""

    select_by: Annotated[
        Literal[Selection, "kaos"],
        Meta(
            title="Features", description="mCOPA, COPA, differential expression, variance or the KAOS table."
        ),
    ] = "mcopa"
    cluster_by: Annotated[
        Method,
        Meta(title="Clustering", description="k-means, PAM, clues with either index, or hierarchical."),
    ] = "hierarchical"
    labels: Annotated[
        str,
        Meta(
            title="Labels", description="The annotation column of known subtypes, to score clusters against."
        ),
    ] = ""
    tumours_only: Annotated[
        bool,
        Meta(title="Tumours only", description="Leave the normals out of the heat map."),
    ] = False
