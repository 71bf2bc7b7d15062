"""The shortlist: starred outliers with their notes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal

from sqlalchemy import Connection, select

from kaosgui.arrays import Texts
from kaosgui.dataset import Dataset
from kaosgui.errors import KaosError, counted, some
from kaosgui.store.schema import stars

Direction = Literal["up", "down"]


@dataclass(frozen=True)
class Star:
    feature: int  # Positions in the dataset.
    sample: int
    direction: Direction
    note: str = ""
    criteria: str = ""  # The JSON of the criteria that found it.


def read(connection: Connection, matrix: int) -> list[Star]:
    query = select(stars).where(stars.c.matrix == matrix).order_by(*stars.primary_key)
    rows = connection.execute(query)
    return [Star(row.feature, row.sample, row.direction, row.note, row.criteria) for row in rows]


def write(connection: Connection, matrix: int, star: Star) -> None:
    remove(connection, matrix, star)
    # Positions often come from numpy, whose integers SQLite would store as bytes.
    plain = replace(star, feature=int(star.feature), sample=int(star.sample))
    connection.execute(stars.insert().values(matrix=matrix, **asdict(plain)))


def remove(connection: Connection, matrix: int, star: Star) -> None:
    key = {"feature": int(star.feature), "sample": int(star.sample), "direction": star.direction}
    connection.execute(stars.delete().filter_by(matrix=matrix, **key))


def carried_over(starred: list[Star], old: Dataset, new: Dataset) -> list[Star]:
    """The stars at their places in the dataset that replaces `old`. Refuses if one has no sure place."""
    features = old.features.places_in(new.features)
    # By id, since either may have been renamed; or by name if that places more, as in an exported matrix.
    by_id, by_name = _places(old.samples.ids, new.samples.ids), _places(old.samples.names, new.samples.names)
    samples = max(by_id, by_name, key=len)
    lost = [
        f"{old.features.names[star.feature]} in {old.samples.names[star.sample]}"
        for star in starred
        if star.feature not in features or star.sample not in samples
    ]
    if lost:
        raise KaosError(
            f"Replacing '{old.name}' would lose {counted(len(lost), 'star')} with no sure place in the new "
            f"data: {some(lost)}. Import under another name, or remove those stars first."
        )
    return [replace(star, feature=features[star.feature], sample=samples[star.sample]) for star in starred]


def _places(names: Texts, others: Texts) -> dict[int, int]:
    place = {name: at for at, name in enumerate(others)}
    return {at: place[name] for at, name in enumerate(names) if name in place}


def united(starred: Iterable[Star]) -> list[Star]:
    """One star for each outlier, with the notes of all that it had."""
    found: dict[tuple[int, int, Direction], Star] = {}
    for star in starred:
        first = found.setdefault(key := (star.feature, star.sample, star.direction), star)
        if star.note not in first.note:
            note = star.note if first.note in star.note else f"{first.note}\n{star.note}"
            found[key] = replace(first, note=note)
    return list(found.values())
