"""Names as users type them: found whatever their letter case, and numbered where they repeat."""

from collections import Counter
from collections.abc import Iterable

from kaosgui.arrays import Texts, texts
from kaosgui.errors import KaosError, some


def kept_apart(names: Iterable[str]) -> Texts:
    """The names with repeats numbered: "BRAF", "BRAF (2)"."""
    listed = list(names)
    taken = set(listed)
    seen: Counter[str] = Counter()
    if len(taken) < len(listed):
        for at, name in enumerate(listed):
            seen[name] += 1
            if seen[name] > 1:
                while f"{name} ({seen[name]})" in taken:
                    seen[name] += 1
                listed[at] = f"{name} ({seen[name]})"
    return texts(listed)


def find(wanted: str, names: Iterable[str], what: str) -> str:
    """The name that a user means, whatever the letter case, or an error that lists the nearest."""
    known = list(dict.fromkeys(names))
    if wanted in known:
        return wanted
    alike = [name for name in known if name.casefold() == wanted.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    raise unknown(wanted, known, what, alike)


def unknown(wanted: str, known: list[str], what: str, alike: list[str] | None = None) -> KaosError:
    from difflib import get_close_matches

    near = alike or get_close_matches(wanted, known)
    hint = f"Did you mean {some(near)}?" if near else f"The choices are: {some(known, 12) or 'none'}."
    return KaosError(f"There is no {what} '{wanted}'. {hint}")
