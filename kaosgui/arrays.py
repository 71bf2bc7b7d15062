"""Names for the arrays that every layer passes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Texts = NDArray[np.object_]


def texts(items: Iterable[str]) -> Texts:
    """Python strings in an array: unlike numpy's fixed-width text, one long name costs the rest nothing."""
    return np.fromiter(items, dtype=object)


def factorize(labels: Texts) -> tuple[Texts, Ints]:
    """The distinct labels in code-point order, and each label's place among them."""
    listed = labels.tolist()
    place = {label: at for at, label in enumerate(sorted(set(listed)))}
    return texts(place), np.fromiter(map(place.__getitem__, listed), np.int32, len(listed))
