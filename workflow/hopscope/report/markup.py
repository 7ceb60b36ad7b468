"""A table of text cells, and its Markdown, LaTeX and terminal forms."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Self
from unicodedata import combining, east_asian_width

from hopscope.core.words import MISSING, one_line

TERMINAL_WIDTH = 80
_ROWS_PER_FLOAT = 40
_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*`'"},  # these join a row's `\\` or a neighbour
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "-": "-{}",
    "–": "--",
    "“": "{``}",
    "”": "{''}",
    "‘": "{`}",
    "’": "{'}",
    "…": r"\ldots{}",
    "−": "$-$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "γ": r"$\gamma$",
    "σ": r"$\sigma$",
    "ρ": r"$\rho$",
}
_LATEX_LETTERS = re.compile(r"(?![ÐÞðþ])[ -~À-ÖØ-öø-ÿ]")  # what pdfLaTeX sets without any package
_LATEX_FALLBACKS = (
    r"\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}"
    "\n"
    r"\providecommand{\resizebox}[3]{#3}"
)


class Strong(str):
    """A cell to set in bold."""


class Link(str):
    """A cell that leads to a place on its page."""

    anchor: str

    def __new__(cls, text: str, anchor: str) -> Self:
        cell = super().__new__(cls, text)
        cell.anchor = anchor
        return cell


@dataclass(frozen=True)
class Symbol:
    """A heading with a subscript."""

    letter: str
    subscript: str

    def __str__(self) -> str:
        return f"{self.letter}_{self.subscript}"


@dataclass(frozen=True)
class Column:
    heading: str | Symbol
    cells: Sequence[str]
    is_text: bool = False  # aligned left, where numbers are aligned right


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()
    names: int | None = None  # how many columns name a row, if not all the leading ones of text

    @property
    def name_columns(self) -> int:
        leading = len(list(takewhile(lambda column: column.is_text, self.columns[:-1])))
        return leading if self.names is None else self.names

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def filled(*columns: Column) -> list[Column]:
    """The columns that hold anything."""
    return [column for column in columns if any(cell not in ("", MISSING) for cell in column.cells)]


def as_terminal(table: Table) -> str:
    padded = [_padded(column) for column in table.columns]
    heading, *rows = ["  ".join(line) for line in zip(*padded, strict=True)]
    lines = [one_line(table.title), heading, "-" * _width(heading), *rows]
    return "\n".join(line.rstrip() for line in lines)


def wrapped(note: str) -> str:
    return textwrap.fill(one_line(note), TERMINAL_WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def as_markdown(table: Table) -> str:
    parts = [f"### {escape_markdown(table.title)}"]
    if table.rows:
        parts.append(_markdown_rows(table))
    if table.notes:
        parts.append("\n".join(f"- {escape_markdown(note)}" for note in table.notes))
    return "\n\n".join(parts) + "\n"


def escape_markdown(text: str) -> str:
    # An underscore between letters or digits starts no emphasis, and names are easier to read without `\`.
    return re.sub(r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))


def as_latex(table: Table) -> str:
    """Floats to `\\input`. They need no package, and look better with booktabs and graphicx."""
    rows = table.rows
    starts = range(0, max(len(rows), 1), _ROWS_PER_FLOAT)
    floats = [
        _latex_float(
            table,
            table.title + (" (continued)" if start > 0 else ""),
            rows[start : start + _ROWS_PER_FLOAT],
            table.notes if start == starts[-1] else (),
        )
        for start in starts
    ]
    return "\\clearpage\n".join(floats)


def escape_latex(text: str) -> str:
    return "".join(map(_latex_letter, one_line(text)))


def _latex_letter(letter: str) -> str:
    if letter in _LATEX_SIGNS or _LATEX_LETTERS.match(letter):
        return _LATEX_SIGNS.get(letter, letter)
    # XeLaTeX and LuaLaTeX take any script. pdfLaTeX would stop, so it gets the code point.
    return rf"{{\ifdefined\Umathcode {letter}\else(U+{ord(letter):04X})\fi}}"


def _latex_float(table: Table, title: str, rows: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    lines = [r"\begin{table}[htbp]", _LATEX_FALLBACKS, r"\centering\small"]
    lines.append(rf"\caption{{{escape_latex(title)}}}")
    if rows:
        alignment = "".join("l" if column.is_text else "r" for column in table.columns)
        lines += [
            rf"\sbox0{{\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            _latex_row([column.heading for column in table.columns]),
            r"\midrule",
            *map(_latex_row, rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
        ]
    if notes:
        lines += [r"\par\smallskip\footnotesize\raggedright", *(rf"{escape_latex(n)}\par" for n in notes)]
    return "\n".join([*lines, r"\end{table}", ""])


def _latex_row(cells: Sequence[str | Symbol]) -> str:
    return " & ".join(map(_latex_cell, cells)) + r" \\"


def _latex_cell(cell: str | Symbol) -> str:
    if isinstance(cell, Symbol):
        return rf"${cell.letter}_{{{escape_latex(cell.subscript).strip('$')}}}$"
    if re.fullmatch(r"-\d+\.\d+", cell):
        return f"$-${cell[1:]}"
    return rf"\textbf{{{escape_latex(cell)}}}" if isinstance(cell, Strong) else escape_latex(cell)


def _markdown_rows(table: Table) -> str:
    from tabulate import tabulate  # the command line prints tables, but never as Markdown

    rows = [
        [
            f"**{escape_markdown(cell)}**" if isinstance(cell, Strong) else escape_markdown(cell)
            for cell in row
        ]
        for row in table.rows
    ]
    headings = [escape_markdown(str(column.heading)) for column in table.columns]
    alignment = ["left" if column.is_text else "right" for column in table.columns]
    return tabulate(rows, headings, "pipe", colalign=alignment, disable_numparse=True)


def _padded(column: Column) -> list[str]:
    cells = [one_line(cell) for cell in (str(column.heading), *column.cells)]
    widest = max(map(_width, cells))
    gaps = [" " * (widest - _width(cell)) for cell in cells]
    return [cell + gap if column.is_text else gap + cell for cell, gap in zip(cells, gaps, strict=True)]


def _width(text: str) -> int:
    """In terminal columns: East Asian letters take two, and accents none."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text if not combining(letter))
