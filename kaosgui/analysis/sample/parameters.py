"""What a user sets in the view of one sample."""

from typing import Annotated, Literal

from msgspec import Meta

from kaosgui.analysis.parameters import Parameters


class SampleView(Parameters, frozen=True):
    """Which sample is shown, and against which others."""

    subject: Annotated[
        str,
        Meta(
            title="Sample",
            description="The sample whose outliers are listed.",
            extra={"names": "sample", "flag": "--sample"},
        ),
    ] = ""
    against: Annotated[
        Literal["either", "tissue", "cohort"],
        Meta(
            title="Against",
            description="List outliers of its own tissue, of the whole cohort, or of either.",
            extra={
                "captions": {"either": "Tissue or cohort", "tissue": "Its tissue", "cohort": "Whole cohort"}
            },
        ),
    ] = "either"
    reference_tissue: Annotated[
        str,
        Meta(
            title="Compare with",
            description="The tissue whose fences judge new samples, or else the whole cohort.",
            extra={"names": "tissue", "flag": "--tissue", "unset": "Whole cohort"},
        ),
    ] = ""
