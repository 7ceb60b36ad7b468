"""Ids that a spreadsheet, a float or a web page has changed."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, without_float_spelling
from hopscope.core.notes import tell

TRUST_IDS = "If the ids are right as they stand, set `trust_ids`."
_REFORMATTED = {
    r"\d[.,]\d{1,5}E\+(0[6-9]|[1-9]\d)|\d\.\d{6,8}e\+\d\d": "were rounded as floats",
    "[1-9]\\d{0,2}([,.' \u00a0\u202f]\\d{3})+": "got thousands separators",
}
_INVISIBLE = "[\u200b\u200e\u200f\u2060\u00ad]"
_LOOK_ALIKE = "[\u00a0\u2000-\u200b\u200e\u200f\u202f\u2060\u00ad\uff01-\uff5e]"  # spaces, marks, full width
_SAMPLE = 10_000
_EXACT_IN_FLOAT32 = 2**24
_FEWEST_ROUNDED = 12


def check_spelling(columns: Sequence[pd.Index], source: str) -> None:
    """Refuse numbers that were reformatted in these columns of ids, and point out ids that look alike."""
    for ids in columns:
        if not ids.str.contains(r"[^0-9A-Za-z_:/-]|^\d{8}").any():
            continue
        sample = ids[:: len(ids) // _SAMPLE + 1]
        for pattern, damage in _REFORMATTED.items():
            changed = sample.str.fullmatch(pattern)
            if changed.any() and sample[~changed].str.fullmatch(r"\d{1,11}(\.0)?|\d\.\d*[eE]\+\d\d").all():
                raise InputError(
                    f"{source}: ids such as {sample[changed][0]!r} seem to be numbers that {damage}.\n"
                    f"Save them as text. {TRUST_IDS}"
                )
        if _fit_in_float32(sample):
            raise InputError(
                f"{source}: the ids above {_EXACT_IN_FLOAT32:,} seem rounded to float32, in which "
                f"different ones become equal.\nKeep them as integers or text throughout. {TRUST_IDS}"
            )
        floats = ids[ids.str.fullmatch(r"\d+\.0+")]
        if len(floats) and (twins := are_among(floats.map(without_float_spelling), ids)).any():
            raise InputError(
                f"{source}: ids such as {floats[twins][0]!r} also occur as integers, and so as two.\n"
                f"Spell them alike. {TRUST_IDS}"
            )
        odd = ids[ids.str.contains(_LOOK_ALIKE)]
        plain = [unicodedata.normalize("NFKC", re.sub(_INVISIBLE, "", text)) for text in odd]
        if len(odd) and (twins := are_among(plain, np.concatenate(columns))).any():
            character = ord(re.findall(_LOOK_ALIKE, odd[twins][0])[0])
            tell(f"{source}: some ids look alike but for U+{character:04X}, and count as two.")


def _fit_in_float32(ids: pd.Index) -> bool:
    """Whether float32 holds all the large numbers exactly, as by chance it holds at most every second."""
    numbers = ids[ids.str.fullmatch(r"\d{8,15}(\.0+)?|\d\.\d+e\+(0\d|1[0-4])")].astype(float).to_numpy()
    large = numbers[numbers > _EXACT_IN_FLOAT32]
    if len(large) < _FEWEST_ROUNDED or (large != large.astype(np.float32)).any():
        return False
    return int(np.gcd.reduce(large.astype(np.int64))).bit_count() == 1  # ids in steps of 100 are even too
