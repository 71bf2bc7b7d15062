"""The columns of a dataset: their annotation, what names them, and which one a user means."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kaosgui.arrays import Ints, Texts
from kaosgui.dataset.names import find, kept_apart, unknown
from kaosgui.errors import KaosError, some

IMPORTED_ID = "imported id"  # The annotation column in which renamed samples keep their ids.


@dataclass(frozen=True, eq=False)
class Samples:
    """The columns of the matrix. Names are unique; annotation is text, with "" for no label."""

    names: Texts
    annotation: Mapping[str, Texts] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.names)

    def column_name(self, typed: str) -> str:
        """The annotation column that a user means, as it is spelt here."""
        return find(typed, self.annotation, "annotation column")

    def column(self, name: str) -> Texts:
        return self.annotation[self.column_name(name)]

    @cached_property
    def ids(self) -> Texts:
        """The names that they had in their file."""
        kept = self.annotation.get(IMPORTED_ID)
        return self.names if kept is None else kept_apart(np.where(kept != "", kept, self.names))

    @cached_property
    def naming_columns(self) -> dict[str, Texts]:
        """Those that tell nearly all labelled samples apart, as a name does and a tissue does not."""
        return {name: labels for name, labels in self.annotation.items() if _are_names(labels)}

    def named_by(self, column: str) -> "Samples":
        """With a column's labels as names, or for "" with their ids again."""
        annotation = {name: labels for name, labels in self.annotation.items() if name != IMPORTED_ID}
        if column in ("", IMPORTED_ID):
            return Samples(self.ids, annotation)
        wanted = np.where(self.column(column) != "", self.column(column), self.ids)
        times = Counter(wanted.tolist())
        names = kept_apart(
            name if times[name] == 1 or name == own else f"{name} ({own})"
            for name, own in zip(wanted, self.ids, strict=True)
        )
        return Samples(names, annotation | {IMPORTED_ID: self.ids})

    def position(self, name: str) -> int:
        """The one sample that a user means, by its name or by a label that names it, however spelt."""
        if name in self._positions:
            return self._positions[name]
        asked = name.strip()
        for key, spelling in (
            (asked, str),
            (asked.casefold(), str.casefold),
            (bare(asked), bare),
            (bare(asked), _cell_line),
        ):
            found = self._spelt(spelling).get(key, set())
            if len(found) == 1:
                return min(found)
            if found:
                raise KaosError(
                    f"'{name}' fits several samples. Did you mean {some(self.names[sorted(found)])}?"
                )
        raise unknown(name, list(self._positions), "sample")

    def positions(self, names: Iterable[str]) -> Ints:
        return np.fromiter(map(self.position, names), np.intp)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names.tolist())}

    @cached_property
    def _spellings(self) -> dict[Callable[[str], str], dict[str, set[int]]]:
        return {}

    def _spelt(self, spelling: Callable[[str], str]) -> dict[str, set[int]]:
        if spelling not in self._spellings:
            places: dict[str, set[int]] = {}
            for labels in (self.names, *self.naming_columns.values()):
                for at, key in enumerate(map(spelling, labels.tolist())):
                    if key:
                        places.setdefault(key, set()).add(at)
            self._spellings[spelling] = places
        return self._spellings[spelling]


def bare(name: str) -> str:
    """A sample's name without case or punctuation. A plus stays: CD4+ is not CD4-."""
    return re.sub(r"[^\w+]|_", "", name).casefold()


def _cell_line(name: str) -> str:
    """Without the tissue that CCLE adds: KM12_LARGE_INTESTINE."""
    return bare(re.sub(r"_[A-Z_]{3,}$", "", name))


def _are_names(labels: Texts) -> bool:
    filled = labels[labels != ""].tolist()
    # Ages and purities can all differ too, but a number that is an id has more digits.
    names = {label for label in filled if not re.fullmatch(r"[-+]?(\d{1,4}|\d*[.,]\d+([eE].+)?)", label)}
    return len(names) > 0.8 * len(filled)
