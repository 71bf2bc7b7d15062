"""One step of a method, for one gene and sample: the answer to "why was this not called?"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    name: str  # "Distance above the whisker"
    found: str  # "0.62"
    needed: str  # "at least 1"
    passed: bool
