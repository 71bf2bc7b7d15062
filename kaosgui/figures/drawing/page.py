"""Drawing a laid-out page on any canvas."""

import numpy as np

from kaosgui.arrays import Floats
from kaosgui.figures.drawing import marks
from kaosgui.figures.drawing.axes import draw_x_axis, draw_y_axis
from kaosgui.figures.drawing.canvas import HEADING, LINE_HEIGHT, STROKE, Canvas, Frame, corners
from kaosgui.figures.drawing.headings import draw_heading
from kaosgui.figures.drawing.heatmap import draw_color_bar, draw_heat_map
from kaosgui.figures.drawing.labels import Labeller
from kaosgui.figures.drawing.layout import Page, PlacedPanel
from kaosgui.figures.spec import Bars, Boxes, HeatMap, Labels, Layer, Line, Points, Rule


def draw_page(canvas: Canvas, page: Page) -> None:
    for line in page.lines:
        canvas.text(*line)
    draw_heading(canvas, page.legend, *page.legend_at)
    for placed in page.panels:
        _draw_panel(canvas, placed)


def _draw_panel(canvas: Canvas, placed: PlacedPanel) -> None:
    panel, frame, area = placed.panel, placed.frame, placed.frame.area
    draw_heading(canvas, placed.heading, area.left, placed.top)
    canvas.text(
        placed.left, placed.top + LINE_HEIGHT * canvas.em / 2, panel.letter, HEADING, canvas.theme.ink
    )
    draw_y_axis(canvas, panel.y, placed.y_ticks, frame)
    draw_color_bar(canvas, panel, area, area.right + panel.y.right * placed.y_ticks.margin(canvas.em))
    points, bars, others = ([np.empty((0, 4))] for _ in range(3))
    for layer in panel.layers:
        # A point on the edge is drawn whole.
        canvas.clip(None if isinstance(layer, Points) else area)
        covered = points if isinstance(layer, Points) else bars if isinstance(layer, Bars) else others
        covered.append(_draw_layer(canvas, layer, frame))
    canvas.clip(None)
    draw_x_axis(canvas, panel.x, placed.x_ticks, frame)

    labeller = Labeller(canvas, frame, *map(np.concatenate, (points, bars, others)))
    # The labels that matter most choose their places first.
    named = [layer for layer in panel.layers if isinstance(layer, Labels | Rule)]
    for layer in sorted(named, key=lambda layer: 1 if isinstance(layer, Rule) else 0 if layer.strong else 2):
        if isinstance(layer, Rule):
            labeller.name_rule(layer)
        else:
            labeller.name_points(layer)


def _draw_layer(canvas: Canvas, layer: Layer, frame: Frame) -> Floats:
    """Draw the marks, and give the rectangles that labels should keep off."""
    match layer:
        case Bars():
            return marks.draw_bars(canvas, layer, frame)
        case Points():
            return marks.draw_points(canvas, layer, frame)
        case Boxes():
            return marks.draw_boxes(canvas, layer, frame)
        case Line():
            return marks.draw_line(canvas, layer, frame)
        case HeatMap():
            draw_heat_map(canvas, layer, frame)
        case Rule() if np.isfinite(layer.at):
            left, top, right, bottom = frame.area
            x, y = frame.x(layer.at), frame.y(layer.at)
            ends = corners(x, top, x, bottom) if layer.vertical else corners(left, y, right, y)
            canvas.segments(ends, canvas.theme.resolve(layer.color), STROKE * canvas.em, dashed=True)
            return ends
    return np.empty((0, 4))
