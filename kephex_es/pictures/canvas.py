"""A sheet to draw on, measured in points from its top left corner."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

INK, QUIET, FAINT, PAPER = "#1a1d26", "#666c7a", "#a3a8b3", "#ffffff"
COLOURS = (
    *("#4a63e0", "#e07b24", "#12a087", "#d6497f", "#8d57d1", "#6d9e24", "#1f9bd1", "#b8921a"),
    *("#c94436", "#8a6248", "#27507a", "#c563c9", "#2f7040", "#e8987f", "#67c2c4", "#7d2f55"),
)
MARGIN = 32

_HEADING = 76
_PIXELS_A_POINT = 2
_FONTS = ["DejaVu Sans", "sans-serif"]
"""Matplotlib ships the first. Most others are narrower, so labels stay apart in a viewer that lacks it."""
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "kephex"}


class Canvas:
    """An area of at least `width` by `height` from (0, 0), under a heading and inside a margin."""

    def __init__(self, width: float, height: float, title: str, legend: str) -> None:
        spare = max(0, width_of(title, 17, "bold") - width, width_of(legend, 10.5) - width) / 2
        left, right, top, bottom = -MARGIN - spare, width + spare + MARGIN, -MARGIN - _HEADING, height + MARGIN
        self._figure = Figure(((right - left) / 72, (bottom - top) / 72), facecolor=PAPER)
        self.axes = self._figure.add_axes((0, 0, 1, 1), xlim=(left, right), ylim=(bottom, top))
        self.axes.set_axis_off()
        self.write(-spare, 8 - _HEADING, title, 17, weight="bold", ha="left")
        self.write(-spare, 26 - _HEADING, legend, 10.5, QUIET, ha="left", va="top", linespacing=1.5)

    def write(self, x: float, y: float, text: str, size: float, colour: str = INK, **style: Any) -> None:
        plain: dict[str, Any] = {"ha": "center", "va": "center", "family": _FONTS, "parse_math": False, "usetex": False}
        self.axes.text(x, y, text, size=size, color=colour, **(plain | style))

    def render(self, format: str) -> bytes:
        """The same drawing always gives the same bytes."""
        image = io.BytesIO()
        with matplotlib.rc_context(_STYLE):
            metadata = {"Date": None} if format == "svg" else {}
            self._figure.savefig(image, format=format, dpi=72 * _PIXELS_A_POINT, metadata=metadata)
        return image.getvalue()


def width_of(text: str, size: float, weight: str = "normal") -> float:
    font = FontProperties(family=_FONTS, size=size, weight=weight)
    return max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in text.split("\n"))


def shortened(text: str, longest: int = 32) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
