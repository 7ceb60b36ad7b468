"""Ids that a spreadsheet or a web page has changed. They are read as they stand, with a note."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from hopscope.core.ids import are_among

_REFORMATTED = {
    r"\d[.,]\d+E\+\d\d": "a spreadsheet rounded, so that different ones may have become equal",
    "[1-9]\\d{0,2}([,.' \u00a0\u202f]\\d{3})+": "got thousands separators, and so match no other file's",
}
_INVISIBLE = "[\u200b\u200e\u200f\u2060\u00ad]"
_LOOK_ALIKE = "[\u00a0\u2000-\u200b\u200e\u200f\u202f\u2060\u00ad\uff01-\uff5e]"  # spaces, marks, full width
_SAMPLE = 10_000


def changed_id_notes(ids: pd.Index, columns: Sequence[pd.Index]) -> Iterator[str]:
    """Notes on the changed ones among `ids`, which are those of one of the table's `columns`."""
    sample = ids[:: len(ids) // _SAMPLE + 1]
    for pattern, damage in _REFORMATTED.items():
        changed = sample.str.fullmatch(pattern)
        if changed.any() and sample[~changed].str.fullmatch(r"\d{1,11}|#.*").all():
            shape = re.sub(r"\d", "9", sample[changed][0])  # the id itself may be a person's
            yield f"Ids of the form {shape!r} seem to be numbers that {damage}. Save them as text."
    odd = ids[ids.str.contains(_LOOK_ALIKE)]
    plain = pd.Index(
        [unicodedata.normalize("NFKC", re.sub(_INVISIBLE, "", text)) for text in odd], dtype="str"
    )
    if len(odd) and (twins := are_among(plain, np.concatenate(columns))).any():
        character = ord(re.findall(_LOOK_ALIKE, odd[twins][0])[0])
        yield f"Some ids look alike but for a character such as U+{character:04X}, and count as two."
