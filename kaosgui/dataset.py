"""What every layer speaks: features, samples, and values read in blocks of whole genes."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from kaosgui import transforms
from kaosgui.arrays import Floats, Ints, Texts, texts
from kaosgui.errors import KaosError, counted, some
from kaosgui.progress import WORKERS, Progress, in_threads, silent
from kaosgui.transforms import Scale, Transform

MAX_FEATURES = 1_000_000
MAX_SAMPLES = 100_000
MAX_VALUES = 2_000_000_000
BLOCK_BYTES = 1 << 20
IMPORTED_ID = "imported id"  # The annotation column in which renamed samples keep their ids.
_BLOCKS_PER_BATCH = 3  # Fewer numpy calls than one block takes, and still within the processor's cache.

Done = TypeVar("Done")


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
        return name if name == gene or name.startswith(f"{gene} (") else f"{gene} ({name})"


@dataclass(frozen=True, eq=False)
class Samples:
    """The columns of the matrix. Names are unique; annotation is text, with "" for no label."""

    names: Texts
    annotation: Mapping[str, Texts] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.names)

    def column(self, name: str) -> Texts:
        return self.annotation[find(name, self.annotation, "annotation column")]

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
        raise _unknown(name, list(self._positions), "sample")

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


def find(wanted: str, names: Iterable[str], what: str) -> str:
    """The name that a user means, whatever the letter case, or an error that lists the nearest."""
    known = list(dict.fromkeys(names))
    if wanted in known:
        return wanted
    alike = [name for name in known if name.casefold() == wanted.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    raise _unknown(wanted, known, what, alike)


def _unknown(wanted: str, known: list[str], what: str, alike: list[str] | None = None) -> KaosError:
    from difflib import get_close_matches

    near = alike or get_close_matches(wanted, known)
    hint = f"Did you mean {some(near)}?" if near else f"The choices are: {some(known, 12) or 'none'}."
    return KaosError(f"There is no {what} '{wanted}'. {hint}")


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
            is_run = held[-1] - held[0] + 1 == len(held)
            yield Block(held, self.matrix[held[0] : held[-1] + 1] if is_run else self.matrix[held])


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

    def with_samples_named_by(self, column: str) -> "Dataset":
        samples = self.samples.named_by(column)
        excluded = tuple(samples.names[self.samples.positions(self.excluded)])
        group_by = self.group_by if self.group_by in samples.annotation else ""
        return replace(self, samples=samples, excluded=excluded, group_by=group_by)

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

    def map_batches(
        self, work: Callable[[list[Block]], Done], rows: Ints | None = None, progress: Progress = silent
    ) -> Iterator[Done]:
        """`work` on a few blocks at a time, in order. A thread reads its own, so they lie in its cache."""
        wanted = np.arange(len(self.features)) if rows is None else rows
        step = features_per_block(len(self.samples))
        # Fewer blocks a batch where the cores would otherwise not all get one.
        step *= min(_BLOCKS_PER_BATCH, 1 + len(wanted) // (step * WORKERS + 1))

        def batches() -> Iterator[Ints]:
            for start in range(0, len(wanted), step):
                progress(start / len(wanted))
                yield wanted[start : start + step]

        return in_threads(lambda batch: work(list(self.blocks(batch))), batches())

    def map_blocks(
        self, work: Callable[[Block], Done], rows: Ints | None = None, progress: Progress = silent
    ) -> Iterator[Done]:
        return chain.from_iterable(self.map_batches(lambda batch: list(map(work, batch)), rows, progress))

    def read(self, rows: Ints, columns: Ints | None = None, progress: Progress = silent) -> Floats:
        """The transformed values of these features and samples, in the order given."""
        distinct, place = np.unique(rows, return_inverse=True)
        matrix = np.empty((len(distinct), len(self.samples if columns is None else columns)))

        def copy(block: Block) -> None:
            start = np.searchsorted(distinct, block.rows[0])
            kept = block.values if columns is None else block.values.take(columns, axis=1)
            matrix[start : start + len(kept)] = kept

        deque(self.map_blocks(copy, distinct, progress), maxlen=0)
        return matrix if np.array_equal(distinct, rows) else matrix[place]
