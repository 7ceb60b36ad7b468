"""Finding the separator from a file's first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.tables.raw import name_key
from hopscope.io.tables.splitting import WHITESPACE, Dialect

_SEPARATORS = ("\t", "::", ";", ",", "|")
_SAMPLE_LINES = 200
_COMMENT = re.compile(r"\s*[#%]([ #%]|$)")
_WRAPPED_ARRAY = re.compile(r'"(array\()?\[[^"\n]*\n [^"]*("|\Z)')  # NumPy prints one over several lines
_OTHER_THAN_DECIMAL_COMMA = re.compile(r"(?<![0-9]),|,(?![0-9])")
_SPACED_DECIMAL_COMMAS = re.compile(r"\s*[^\s,]+\s+[^\s,]*(\s+-?[0-9]+(,[0-9]+)?)+\s*")


class _Fit(NamedTuple):
    dialect: Dialect
    width: int
    agreeing: float
    present: float


def find_dialect(lines: Sequence[str], options: TableOptions, names: Sequence[str], path: Path) -> Dialect:
    """The separator that reveals a header with `names`, or else the one that splits lines most evenly."""
    if options.separator is not None:
        return Dialect.spelled(options.separator, options.quoting)
    dialects = [Dialect(separator, options.quoting) for separator in (*_SEPARATORS, WHITESPACE)]
    lines = _WRAPPED_ARRAY.sub('"[]"', "\n".join(lines)).split("\n")
    sample = [line for line in lines if line.strip() and not _COMMENT.match(line)][:_SAMPLE_LINES]
    if not sample:
        return dialects[0]
    wanted = {name_key(name) for name in names}
    for line in sample if wanted else ():
        for dialect in dialects:
            cells = dialect.split(line) or []
            telling = len(wanted if dialect.separator == WHITESPACE else cells) > 1
            if telling and wanted <= {name_key(cell) for cell in cells}:
                return dialect
    *fits, spaces = (_fit(sample, dialect) for dialect in dialects)
    common = [fit for fit in fits if fit.present >= 0.5]
    if not common:
        return spaces.dialect if spaces.width > 1 else dialects[0]
    evenest = max(fit.agreeing for fit in common)
    best = _break_tie([fit for fit in common if fit.agreeing == evenest], sample, path)
    return spaces.dialect if _spaces_fit_better(best, spaces, sample) else best.dialect


def usual_width(widths: Sequence[int]) -> int:
    """The commonest number of fields. On a tie the larger wins, since titles are narrow."""
    return max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]


def _fit(sample: Sequence[str], dialect: Dialect) -> _Fit:
    widths = [len(dialect.split(line) or dialect.split_plainly(line)) for line in sample]
    split = [width for width in widths if width > 1]
    width = usual_width(split or [1])
    return _Fit(dialect, width, split.count(width) / len(widths), len(split) / len(widths))


def _break_tie(fits: list[_Fit], sample: Sequence[str], path: Path) -> _Fit:
    if len(fits) == 1 or fits[0].dialect.separator in ("\t", "::"):
        return fits[0]
    if not any(_OTHER_THAN_DECIMAL_COMMA.search(line) for line in sample):
        fits = [fit for fit in fits if fit.dialect.separator != ","]
    first, *others = sorted(fits, key=lambda fit: -fit.width)
    if others and others[0].width == first.width:
        raise InputError(
            f"{path}: the fields could be separated by {first.dialect.separator!r} or by "
            f"{others[0].dialect.separator!r}, as in {sample[0][:80]!r}.\nSet `separator` (--separator)."
        )
    return first


def _spaces_fit_better(best: _Fit, spaces: _Fit, sample: Sequence[str]) -> bool:
    if best.dialect.separator == "\t":
        mixes_tabs_and_spaces = spaces.width >= best.width and spaces.agreeing > best.agreeing
        return mixes_tabs_and_spaces and spaces.agreeing == 1
    with_commas = [line for line in sample if "," in line]
    return (
        best.dialect.separator == ","
        and spaces.agreeing == 1
        and all(_SPACED_DECIMAL_COMMAS.fullmatch(line) for line in with_commas)
    )
