"""Fitting text into the room that there is."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from kaosgui.figures.drawing.canvas import Canvas, Font

_LONGEST = 400  # Characters. No line of a figure holds more, so more are never measured.


def shortened(canvas: Canvas, text: str, font: Font, room: float, keep_end: bool = False) -> str:
    """The text on one line, with "…" for what does not fit."""
    text = " ".join(text.split())
    if len(text) <= _LONGEST and canvas.measure(text, font) <= room + 1e-6:
        return text

    def cut(kept: int) -> str:
        tail = kept // 2 if keep_end else 0
        return text[: kept - tail].rstrip(" _") + "…" + text[len(text) - tail :]

    lengths = range(1, min(len(text), _LONGEST))
    kept = bisect_right(lengths, room, key=lambda kept: canvas.measure(cut(kept), font))
    return cut(kept) if kept else ""


def shortened_apart(canvas: Canvas, names: Sequence[str], fonts: Sequence[Font], room: float) -> list[str]:
    """Shortened names. Those that start alike keep their ends too."""
    short = [shortened(canvas, name, font, room) for name, font in zip(names, fonts, strict=True)]
    shown = min((len(cut) - 1 for cut in short if cut.endswith("…")), default=_LONGEST)
    starts = [name[:shown] for name in names]
    repeats = Counter(starts)
    return [
        shortened(canvas, name, font, room, keep_end=True) if repeats[start] > 1 else cut
        for name, font, cut, start in zip(names, fonts, short, starts, strict=True)
    ]


def wrapped(canvas: Canvas, text: str, font: Font, room: float, most: int) -> list[str]:
    """At most `most` lines, broken between words."""
    lines: list[str] = []
    used = 0.0
    space = canvas.measure("n n", font) - canvas.measure("nn", font)
    for word in text.split():
        width = canvas.measure(word[:_LONGEST], font)
        # Words measured one by one can come out a little narrower than their line.
        if lines and (used + space + width <= 0.98 * room or len(lines) >= most):
            lines[-1] += " " + word
            used += space + width
        else:
            lines.append(word)
            used = width
    return [shortened(canvas, line, font, room) for line in lines]
