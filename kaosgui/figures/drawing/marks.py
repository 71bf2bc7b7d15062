"""Drawing bars, points, boxes and lines. Each gives the rectangles that it covers, for labels to avoid."""

from collections.abc import Iterator

import numpy as np

from kaosgui.arrays import Bools, Floats, Ints
from kaosgui.figures.colors import Color
from kaosgui.figures.drawing.canvas import RADIUS, STROKE, Canvas, Frame, corners
from kaosgui.figures.spec import Bars, Boxes, Line, Marks, Points

_MANY_POINTS = 2000
_BOX_FILL = 0.2


def _by_color(layer: Marks, shown: Ints) -> Iterator[tuple[Color, Ints]]:
    if isinstance(layer.color, str):
        yield layer.color, shown
        return
    codes = layer.color.codes[shown]
    for code in np.flatnonzero(np.bincount(codes)):
        yield layer.color.labels[code], shown[codes == code]


def _ordered(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    return corners(np.minimum(x0, x1), np.minimum(y0, y1), np.maximum(x0, x1), np.maximum(y0, y1))


def _in_view(boxes: Floats, frame: Frame) -> Bools:
    left, top, right, bottom = boxes.T
    area = frame.area
    return (right >= area.left) & (left <= area.right) & (bottom >= area.top) & (top <= area.bottom)


def outlines(layer: Bars | Boxes, frame: Frame) -> Floats:
    """Each mark's left, top, right and bottom on the canvas."""
    first, last = layer.at - layer.width / 2, layer.at + layer.width / 2
    if isinstance(layer, Boxes):
        return _ordered(frame.x(first), frame.y(layer.low), frame.x(last), frame.y(layer.high))
    if layer.horizontal:
        return _ordered(frame.x(layer.start), frame.y(first), frame.x(layer.end), frame.y(last))
    return _ordered(frame.x(first), frame.y(layer.start), frame.x(last), frame.y(layer.end))


def draw_bars(canvas: Canvas, layer: Bars, frame: Frame) -> Floats:
    boxes = outlines(layer, frame)
    drawn = [boxes[:0]]
    for color, rows in _by_color(layer, np.flatnonzero(_in_view(boxes, frame))):
        drawn.append(_merge_thin(boxes[rows], canvas.grain, across=int(layer.horizontal)))
        canvas.rectangles(drawn[-1], canvas.theme.resolve(color, layer.opacity))
    return np.concatenate(drawn)


def _merge_thin(boxes: Floats, grain: float, across: int) -> Floats:
    """Bars too thin to see become one a pixel, as long as the longest: a lone tall bar never vanishes."""
    if not len(boxes) or np.max(boxes[:, across + 2] - boxes[:, across]) >= grain:
        return boxes
    pixel = np.floor((boxes[:, across] + boxes[:, across + 2]) / (2 * grain))
    order = np.argsort(pixel, kind="stable")
    pixel, starts = np.unique(pixel[order], return_index=True)
    boxes = boxes[order]
    merged = np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])
    merged[:, across], merged[:, across + 2] = pixel * grain, (pixel + 1) * grain
    return merged


def one_a_cell(x: Floats, y: Floats) -> Ints:
    """The last point in each unit cell, in their order. Coordinates are finite, and span a small grid."""
    if not len(x):
        return np.arange(0)
    column, row = (x - x.min()).astype(np.intp), (y - y.min()).astype(np.intp)
    cell = row * (column.max() + 1) + column
    last = np.full(cell.max() + 1, -1)
    last[cell] = np.arange(len(cell))
    return np.sort(last[last >= 0])


def draw_points(canvas: Canvas, layer: Points, frame: Frame) -> Floats:
    radius = RADIUS * layer.size * canvas.em
    x, y = frame.x(layer.x), frame.y(layer.y)
    shown = np.flatnonzero(frame.area.grown(canvas.grain).holds(x, y))
    if len(shown) > _MANY_POINTS:
        cell = max(0.7 * radius, 0.1 * canvas.em)
        shown = shown[one_a_cell(x[shown] / cell, y[shown] / cell)]
    for color, rows in _by_color(layer, shown):
        canvas.dots(x[rows], y[rows], layer.shape, radius, canvas.theme.resolve(color), layer.opacity)
    x, y = x[shown], y[shown]
    return corners(x - radius, y - radius, x + radius, y + radius)


def draw_boxes(canvas: Canvas, layer: Boxes, frame: Frame) -> Floats:
    boxes = outlines(layer, frame)
    shown = np.flatnonzero(_in_view(boxes, frame))
    for color, rows in _by_color(layer, shown):
        left, right = boxes[rows, 0], boxes[rows, 2]
        middle, cap = (left + right) / 2, (right - left) / 4
        low, q1, median, q3, high = (
            frame.y(values[rows]) for values in (layer.low, layer.q1, layer.median, layer.q3, layer.high)
        )
        canvas.rectangles(
            _ordered(left, q1, right, q3), canvas.theme.resolve(color, _BOX_FILL * layer.opacity)
        )
        strokes = [
            *(corners(left, y, right, y) for y in (q1, q3)),
            *(corners(x, q1, x, q3) for x in (left, right)),
            *(corners(middle, y0, middle, y1) for y0, y1 in ((low, q1), (q3, high))),
            *(corners(middle - cap, y, middle + cap, y) for y in (low, high)),
        ]
        line = canvas.theme.resolve(color, layer.opacity)
        canvas.segments(np.concatenate(strokes), line, STROKE * canvas.em)
        canvas.segments(corners(left, median, right, median), line, 1.5 * STROKE * canvas.em)
    return boxes[shown]


def draw_line(canvas: Canvas, layer: Line, frame: Frame) -> Floats:
    x, y = frame.x(layer.x), frame.y(layer.y)
    ends = x[:-1], y[:-1], x[1:], y[1:]
    boxes = _ordered(*ends)
    shown = _in_view(boxes, frame)
    width = layer.width * STROKE * canvas.em
    canvas.segments(corners(*ends)[shown], canvas.theme.resolve(layer.color), width)
    return boxes[shown]
