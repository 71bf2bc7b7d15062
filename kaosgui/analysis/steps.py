"""One step of a method, for one gene and sample: the answer to "why was this not called?"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Lift(NamedTuple):
    """A change of criteria that lets a value past the step that it failed."""

    caption: str  # "Lift this filter"
    settings: Mapping[str, object]


@dataclass(frozen=True)
class Step:
    name: str  # "Distance above the whisker"
    found: str  # "0.62"
    needed: str  # "at least 1"
    passed: bool
    lift: Lift | None = None  # It counts only where the step failed.


def decimals_apart(number: float, bound: float) -> int:
    """Two decimals, or as many more as it takes to show that 0.998 is not 1."""
    return next((places for places in range(2, 10) if round(number, places) != round(bound, places)), 2)
