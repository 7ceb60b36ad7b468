"""Saving a figure."""

from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

from hopscope.io.store.files import whole_file
from hopscope.report.figures.style import figure_bytes


def save_figure(figure: Figure, paths: Iterable[str]) -> None:
    """Write a figure to each path, in the format of its suffix: .svg, .pdf or .png."""
    for path in paths:
        with whole_file(path) as partial:
            partial.write_bytes(figure_bytes(figure, Path(path).suffix.removeprefix(".")))
