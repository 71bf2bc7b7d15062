"""What a user sets in the view of one sample."""

from kaosgui.analysis.kaos.parameters import Parameters


class SampleView(Parameters, frozen=True):
    """Which sample is shown, and against which others."""
