"""The faults that are the input's, not the program's."""

from collections.abc import Iterable


class KaosError(Exception):
    """Bad input or a fault outside the program. The message is for the user, and names the cause."""


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few names for a message: "a, b, c and 4 more"."""
    listed = [str(name) for name in names]
    shown = ", ".join(listed[:most])
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"


def counted(number: int, noun: str, plural: str = "") -> str:
    """A count for a message: "1 gene", "1,200 genes"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
