"""What every layer speaks: features, samples, and values read in blocks of whole genes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from kaosgui import transforms
from kaosgui.arrays import Floats, Ints, Texts, texts
from kaosgui.errors import KaosError, counted, some
from kaosgui.progress import Progress, silent
from kaosgui.transforms import Scale, Transform

MAX_FEATURES = 1_000_000
MAX_SAMPLES = 100_000
MAX_VALUES = 2_000_000_000
BLOCK_BYTES = 1 << 20


def features_per_block(samples: int) -> int:
    return max(1, BLOCK_BYTES // (8 * samples))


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


@dataclass(frozen=True, eq=False)
class Features:
    """The rows of the matrix. Code refers to a feature by its position."""

    ids: Texts  # As written in the file, so they can repeat.
    genes: Texts  # The symbol, "A /// B" for a probe of several genes, or the id where none is known.
    annotation: Mapping[str, Texts] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def names(self) -> Texts:
        """The ids, made unique for result tables."""
        return kept_apart(self.ids)

    @cached_property
    def are_named_apart(self) -> bool:
        """Whether a feature's name says more than its gene, as a probe's does."""
        return not np.array_equal(self.names, self.genes)

    def places_in(self, other: "Features") -> dict[int, int]:
        """Each feature's position in `other`, by id. A repeated id has one only if all ids are the same."""
        ids, other_ids = self.ids.tolist(), other.ids.tolist()
        if ids == other_ids:
            return {at: at for at in range(len(ids))}
        counts, other_counts = Counter(ids), Counter(other_ids)
        place = {name: at for at, name in enumerate(other_ids) if counts[name] == other_counts[name] == 1}
        return {at: place[name] for at, name in enumerate(ids) if name in place}

    def label(self, feature: int) -> str:
        """The gene, with the feature's own name if it has one: "ERG (914_g_at)"."""
        gene, name = self.genes[feature], self.names[feature]
        return gene if gene == name else f"{gene} ({name})"


@dataclass(frozen=True, eq=False)
class Samples:
    """The columns of the matrix. Names are unique; annotation is text, with "" for no label."""

    names: Texts
    annotation: Mapping[str, Texts] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.names)

    def column(self, name: str) -> Texts:
        return self.annotation[find(name, self.annotation, "annotation column")]

    def position(self, name: str) -> int:
        known = self._positions
        return known[name if name in known else find(name, known, "sample")]

    def positions(self, names: Iterable[str]) -> Ints:
        return np.fromiter(map(self.position, names), np.intp)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names.tolist())}


def find(wanted: str, names: Iterable[str], what: str) -> str:
    """The name that a user means, whatever the letter case, or an error that lists the nearest."""
    known = list(dict.fromkeys(names))
    if wanted in known:
        return wanted
    alike = [name for name in known if name.casefold() == wanted.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    from difflib import get_close_matches

    near = alike or get_close_matches(wanted, known)
    hint = f"Did you mean {some(near)}?" if near else f"The choices are: {some(known, 12) or 'none'}."
    raise KaosError(f"There is no {what} '{wanted}'. {hint}")


class Block(NamedTuple):
    rows: Ints  # Feature positions, ascending.
    values: Floats  # Those features x all samples. Never write to it.


class Values(Protocol):
    """Stored values, wherever they lie. Several threads may read at once."""

    def blocks(self, rows: Ints | None = None) -> Iterator[Block]:
        """All features, or those at the ascending, distinct `rows`, in blocks of at most BLOCK_BYTES."""


@dataclass(frozen=True, eq=False)
class ArrayValues:
    """Values held in memory."""

    matrix: Floats

    def blocks(self, rows: Ints | None = None) -> Iterator[Block]:
        wanted = np.arange(len(self.matrix)) if rows is None else rows
        step = features_per_block(self.matrix.shape[1])
        for start in range(0, len(wanted), step):
            held = wanted[start : start + step]
            yield Block(held, self.matrix[start : start + step] if rows is None else self.matrix[held])


@dataclass(frozen=True, eq=False)
class Dataset:
    """One revision of a dataset. `transform`, `group_by` and `excluded` are defaults for criteria."""

    name: str
    features: Features
    samples: Samples
    values: Values
    scale: Scale
    transform: Transform = "none"
    group_by: str = ""  # An annotation column, or "" for one group.
    excluded: tuple[str, ...] = ()  # Sample names.
    synthetic: bool = False
    report: str = ""  # What the import found and did.
    revision: int = 1

    @property
    def title(self) -> str:
        """The name for a figure or a report, where synthetic data must say so."""
        return f"{self.name} (synthetic data)" if self.synthetic else self.name

    @property
    def size_text(self) -> str:
        return f"{counted(len(self.features), 'feature')} × {counted(len(self.samples), 'sample')}"

    @property
    def unit(self) -> str:
        return transforms.unit(self.transform, self.scale)

    def transformed(self, values: Floats) -> Floats:
        return transforms.apply(self.transform, values, self.scale)

    def blocks(self, rows: Ints | None = None, progress: Progress = silent) -> Iterator[Block]:
        """Transformed values, as `Values.blocks` gives the stored ones."""
        total = len(self.features if rows is None else rows)
        done = 0
        for block in self.values.blocks(rows):
            progress(done / total)
            done += len(block.rows)
            yield Block(block.rows, self.transformed(block.values))

    def read(self, rows: Ints, columns: Ints | None = None, progress: Progress = silent) -> Floats:
        """The transformed values of these features and samples, in the order given."""
        distinct, place = np.unique(rows, return_inverse=True)
        matrix = np.empty((len(distinct), len(self.samples if columns is None else columns)))
        for block in self.blocks(distinct, progress):
            kept = block.values if columns is None else block.values[:, columns]
            matrix[np.searchsorted(distinct, block.rows)] = kept
        return matrix if np.array_equal(distinct, rows) else matrix[place]
