"""Colours that colour-blind readers can tell apart, on light paper and on dark."""

from dataclasses import dataclass
from functools import lru_cache

# "#rrggbb", or a role that the theme resolves: paper, ink, muted, faint, accent, up or down.
Color = str

# From the Okabe-Ito and Paul Tol schemes, without what vanishes on white or on near-black, or looks like
# the accent. Neighbours differ in hue and in lightness.
PALETTE = ("#3b7fc4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#999933", "#8c6bc8", "#44aa99", "#aa4499")


def group_color(position: int) -> Color:
    """The colour of the group at this place in the sorted names. Colours repeat, so label the groups too."""
    return PALETTE[position % len(PALETTE)]


def channels(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color[1:])
    return red, green, blue


@lru_cache(maxsize=1024)
def mixed(color: str, under: str, opacity: float) -> str:
    pairs = zip(channels(color), channels(under), strict=True)
    return "#" + bytes(round(over * opacity + base * (1 - opacity)) for over, base in pairs).hex()


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    faint: str
    accent: str
    up: str
    down: str

    def resolve(self, color: Color, opacity: float = 1) -> str:
        """The solid "#rrggbb" that this colour gives on the paper."""
        return mixed(color if color.startswith("#") else getattr(self, color), self.paper, opacity)


LIGHT = Theme("#ffffff", "#1c2128", "#5f6873", "#e6e9ed", accent="#d1361f", up="#c0282d", down="#2166ac")
DARK = Theme("#1e2126", "#e8eaed", "#a3abb5", "#363b43", accent="#ff7a59", up="#ff6f61", down="#5aa9f0")

# Stops of a heat map's scale, low to high.
DIVERGING = ("down", "paper", "up")
