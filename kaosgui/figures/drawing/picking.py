"""Which mark is under the pointer."""

from typing import NamedTuple

import numpy as np

from kaosgui.figures.drawing.canvas import Frame
from kaosgui.figures.drawing.layout import Page
from kaosgui.figures.drawing.marks import outlines
from kaosgui.figures.spec import Bars, Boxes, HeatMap, Points

Answering = Bars | Boxes | Points | HeatMap


class Hit(NamedTuple):
    layer: Answering
    key: int


def mark_at(page: Page, x: float, y: float, reach: float) -> Hit | None:
    """The nearest point within reach, or else the nearest other mark. On a tie, the one on top."""
    found: list[tuple[bool, float, Hit]] = []
    for placed in page.panels:
        if not placed.frame.area.grown(reach).holds(x, y):
            continue
        for layer in reversed(placed.panel.layers):
            if isinstance(layer, Answering) and (layer.kind or layer.hover):
                distance, key = _nearest(layer, placed.frame, x, y)
                if distance <= reach:
                    found.append((not isinstance(layer, Points), distance, Hit(layer, key)))
    return min(found, key=lambda each: each[:2])[2] if found else None


def _nearest(layer: Answering, frame: Frame, x: float, y: float) -> tuple[float, int]:
    if isinstance(layer, HeatMap):
        column, row = map(round, frame.value_at(x, y))
        rows, columns = layer.values.shape
        inside = frame.area.holds(x, y) and 0 <= row < rows and 0 <= column < columns
        return 0 if inside else np.inf, layer.first_key + row * columns + column
    if isinstance(layer, Points):
        across, up = frame.x(layer.x) - x, frame.y(layer.y) - y
    else:
        left, top, right, bottom = outlines(layer, frame).T
        across, up = np.clip(x, left, right) - x, np.clip(y, top, bottom) - y
    squares = across * across + up * up
    if np.isnan(squares).all():
        return np.inf, 0
    nearest = int(np.nanargmin(squares))
    return float(np.sqrt(squares[nearest])), nearest if layer.keys is None else int(layer.keys[nearest])
