"""Stored values are never altered: a transform puts them on a log scale as they are read."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from kaosgui.arrays import Floats

Transform = Literal["none", "log2", "log2-cpm", "relog"]
TRANSFORMS: tuple[Transform, ...] = get_args(Transform)


@dataclass(frozen=True, eq=False)
class Scale:
    """What the transforms need to know of the whole matrix. Import measures it once."""

    library_sizes: Floats  # Each sample's sum of its positive, finite values.
    softening: float  # The c of the smooth logarithm; 0 where under 1% of the values are negative.
    has_infinities: bool


def apply(transform: Transform, values: Floats, scale: Scale) -> Floats:
    """Features x all samples, transformed, with NaN for missing and infinite. May be `values` itself."""
    with np.errstate(all="ignore"):
        if transform == "log2" and scale.softening:
            # Equals log2((x + sqrt(x² + c²)) / 2), without the cancellation at large negative x.
            values = np.arcsinh(values / scale.softening) / np.log(2) + np.log2(scale.softening / 2)
        elif transform in ("log2", "log2-cpm"):
            values = np.maximum(values, 0)
            if transform == "log2-cpm":
                values /= scale.library_sizes
                values *= 1e6
            values += 1
            np.log2(values, out=values)
        elif transform == "relog":
            values = np.logaddexp2(values, 0)
    return np.where(np.isinf(values), np.nan, values) if scale.has_infinities else values


def unit(transform: Transform, scale: Scale) -> str:
    """The unit of transformed values, for an axis."""
    if transform == "log2":
        return "smooth log2" if scale.softening else "log2(x + 1)"
    return {"none": "log scale as imported", "log2-cpm": "log2(CPM + 1)", "relog": "log2(x + 1)"}[transform]


def linear(transform: Transform, value: float, scale: Scale) -> float:
    """The linear value behind a transformed one. Untransformed values are taken to be log2."""
    power = 2.0 ** min(max(value, -1000), 1000)
    if transform == "log2" and scale.softening:
        return power - scale.softening**2 / (4 * power)
    return power if transform == "none" else power - 1
