"""The look that all figures share, and files that are the same bytes on every run."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from hopscope.core.words import ORDER_NAMES
from hopscope.io.store.files import whole_file

WIDTH = 7.0  # inches: two columns of a journal
NARROW = 3.2  # a phone shows its smallest text at 10 pixels or more
INK, MUTED, FAINT = "#1b1f24", "#59636e", "#e3e6ea"
# Okabe and Ito's colours, and a ramp that darkens with strength, stay apart under colour blindness.
ORDER_COLOURS = {"S": "#0072b2", "P": "#e69f00", "H": "#009e73"}
ORDER_MARKERS = {"S": "o", "P": "s", "H": "^"}
CLASS_COLOURS = ("#c4c4c4", "#fdd97a", "#7fcdbb", "#3a9bc6", "#3b4fa5")
_WIDER_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Noto Sans")
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_DOTS_PER_INCH = 200
_LONGEST_SIDE = 16_000  # pixels; many viewers refuse a larger image
_SETTINGS: dict[str, Any] = {
    "font.size": 8,
    "text.parse_math": False,  # a name such as $x_1$ is text
    "text.color": INK,
    "axes.titlesize": 8,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.4,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",  # the viewer's fonts cover more scripts than matplotlib's
    "svg.hashsalt": "hopscope",
}


@contextmanager
def house_style() -> Iterator[None]:
    """Holds while a figure is drawn and while it is saved. Also a decorator."""
    installed = get_font_names()
    fonts = ["DejaVu Sans", *(font for font in _WIDER_FONTS if font in installed), "sans-serif"]
    with matplotlib.style.context(["default", _SETTINGS | {"font.family": fonts}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        yield


@house_style()
def figure_bytes(figure: Figure, form: str) -> bytes:
    """A figure's file, where `form` is "svg", "pdf" or "png"."""
    file, dots = io.BytesIO(), min(_DOTS_PER_INCH, _LONGEST_SIDE / max(figure.get_size_inches()))
    figure.savefig(file, format=form, metadata=_UNDATED[form], dpi=dots if form == "png" else "figure")
    return file.getvalue()


def save_figure(figure: Figure, paths: Iterable[str]) -> None:
    """Write a figure to each path, in the format of its suffix: .svg, .pdf or .png."""
    for path in paths:
        with whole_file(path) as partial:
            partial.write_bytes(figure_bytes(figure, Path(path).suffix.removeprefix(".")))


def margins(figure: Figure, *, left: float, right: float, top: float, bottom: float) -> dict[str, float]:
    """Inches as a grid's fractions. Fixed margins draw several times faster than a layout engine."""
    width, height = figure.get_size_inches()
    return {
        "left": left / width,
        "right": 1 - right / width,
        "top": 1 - top / height,
        "bottom": bottom / height,
    }


def order_title(order: str) -> str:
    return f"{order}: {ORDER_NAMES[order]}"
