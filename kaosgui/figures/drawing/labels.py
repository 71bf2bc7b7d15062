"""Names for points and rules, placed so that none covers another or leaves the plot."""

import numpy as np

from kaosgui.arrays import Floats
from kaosgui.figures.drawing.canvas import BOLD, SMALL, STROKE, Box, Canvas, Font, Frame, corners
from kaosgui.figures.drawing.text import shortened
from kaosgui.figures.spec import Labels, Rule

_MOST_LABELS = 30
# Directions from a point, the preferred first, at three distances in ems.
_DIRECTIONS = np.array([(1, 0), (-1, 0), (0, -1), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 1)])
_DISTANCES = (0.8, 1.5, 2.6)
_SIDES = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
_REACH = np.repeat(_DISTANCES, len(_DIRECTIONS))
_STEPS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_FAR = _REACH.min() < _REACH  # These places get a leader line.


def _overlap(boxes: Floats, others: Floats) -> Floats:
    """How many of the others each box touches."""
    left, top, right, bottom = boxes.T[:, :, None]
    touches = (left < others[:, 2]) & (right > others[:, 0]) & (top < others[:, 3]) & (bottom > others[:, 1])
    return touches.sum(axis=1)


class Labeller:
    """Writes the labels of one panel, and remembers where they went."""

    def __init__(self, canvas: Canvas, frame: Frame, marks: Floats) -> None:
        self._canvas = canvas
        self._frame = frame
        self._marks = np.asfortranarray(marks)
        self._written = np.empty((0, 4))

    def name_rule(self, rule: Rule) -> None:
        canvas, area = self._canvas, self._frame.area
        text = shortened(canvas, rule.label, SMALL, area.width - canvas.em)
        width, height, gap = canvas.measure(text, SMALL), canvas.em, 0.3 * canvas.em
        if rule.vertical:
            x = self._frame.x(rule.at)
            left, top = np.array([x + gap, x - gap - width]), np.full(2, area.top)
        else:
            y = self._frame.y(rule.at)
            left = np.tile([area.right - width - gap, area.left + gap], 2)
            top = np.repeat([y - height - gap / 2, y + gap / 2], 2)
        self._write(corners(left, top, left + width, top + height), text, SMALL, rule.color, insist=True)

    def name_points(self, labels: Labels) -> None:
        canvas, frame, em = self._canvas, self._frame, self._canvas.em
        font = BOLD if labels.strong else SMALL
        xs, ys = frame.x(labels.x), frame.y(labels.y)
        for point in np.flatnonzero(frame.area.holds(xs, ys))[:_MOST_LABELS]:
            text = shortened(canvas, labels.texts[point], font, max(frame.area.width / 2 - em, 5 * em))
            size = np.array([canvas.measure(text, font), 1.1 * font.scale * em])
            at = np.array([xs[point], ys[point]])
            anchors = at + _STEPS * _REACH[:, None] * em
            starts = anchors + (_SIDES - 1) / 2 * size
            leaders = np.hstack([at + 0.4 * em * _STEPS, anchors - 0.15 * em * _STEPS])
            spans = np.sort(leaders.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
            # A leader must not strike through another label.
            clear = np.flatnonzero(~_FAR | (_overlap(spans, self._written) == 0))
            places = np.hstack([starts, starts + size])[clear]
            chosen = self._write(places, text, font, labels.color, labels.strong)
            if chosen is not None and _FAR[clear[chosen]]:
                canvas.segments(leaders[clear[[chosen]]], canvas.theme.muted, 0.6 * STROKE * em)
                self._written = np.vstack([self._written, spans[clear[chosen]]])

    def _write(self, places: Floats, text: str, font: Font, color: str, insist: bool) -> int | None:
        """Write in the first of these places that covers the fewest marks, and say which that was."""
        area = self._frame.area
        inside = area.holds(places[:, 0], places[:, 1]) & area.holds(places[:, 2], places[:, 3])
        free = np.flatnonzero(inside & (_overlap(places, self._written) == 0))
        if not len(free) or not text:
            return None
        around = np.r_[places[:, :2].min(axis=0), places[:, 2:].max(axis=0)]
        left, top, right, bottom = self._marks.T
        near = (left < around[2]) & (right > around[0]) & (top < around[3]) & (bottom > around[1])
        covered = _overlap(places[free], self._marks[near])
        if covered.min() and not insist:
            return None
        chosen = int(free[covered.argmin()])
        box = Box(*places[chosen].tolist())
        canvas = self._canvas
        if covered.min():
            canvas.rectangles(corners(*box), canvas.theme.paper)
        canvas.text(box.left, (box.top + box.bottom) / 2, text, font, canvas.theme.resolve(color))
        self._written = np.vstack([self._written, box.grown(0.1 * canvas.em)])
        return chosen
