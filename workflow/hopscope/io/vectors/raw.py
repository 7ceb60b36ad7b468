"""Bare float32 values, row after row with no header, as VERSE and `ndarray.tofile` write them."""

import re
from pathlib import Path

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.vectors import Vectors
from hopscope.io.files import first_bytes, open_bytes, refuse_binary
from hopscope.io.vectors.checks import checked_vectors

_START_BYTES = 1 << 12
_FEWEST_HALVES = 50
_LARGEST_SIZE = 1 << 28  # as a float32, these bits are 2.5e-29


def read_raw(path: Path, dimensions: int) -> Vectors:
    _refuse_other_bytes(path)
    with open_bytes(path) as stream:
        content = stream.read()
    if len(content) % (4 * dimensions) or not _are_numbers(content[:_START_BYTES], "<f4"):
        raise InputError(
            f"{path} is not bare float32 vectors of {dimensions} dimensions ({len(content):,} bytes).\n"
            "Correct `raw_dimensions` (--raw-dimensions) or leave it out, or save the vectors with np.save."
        )
    return checked_vectors(np.frombuffer(content, "<f4").reshape(-1, dimensions), None, str(path))


def refuse_raw(path: Path) -> None:
    """Say what a file is that was about to be read as text, if it holds numbers as bytes."""
    refuse_binary(path, "text")
    start = first_bytes(path, _START_BYTES)
    if re.match(rb"[0-9]+ [0-9]+ ?\r?\n", start) or not re.search(rb"[\x00-\x08\x0e-\x19]", start):
        return
    if _are_numbers(start, "<f4") or _are_numbers(start, "<f8") or _starts_with_size(start):
        _refuse_other_bytes(path)
        raise InputError(
            f"{path} seems to be bare float32 values with no header, as VERSE writes them.\n"
            "Set `raw_dimensions` (--raw-dimensions) to the length of one vector."
        )


def _refuse_other_bytes(path: Path) -> None:
    """Refuse what would make plausible float32 values that are not the vectors."""
    refuse_binary(path, "bare float32 values")
    start = first_bytes(path, _START_BYTES)
    words = np.frombuffer(start, "<u4", len(start) // 4)
    if not _starts_with_size(start) and (kind := _other_floats(start, words)):
        raise InputError(f"{path} seems to be bare {kind} values. Load it with np.fromfile, then np.save it.")
    # A header would shift every row. It has sizes or words, which make no usual floats.
    if ((words[:4] > 0) & (words[:4] < _LARGEST_SIZE)).any() or re.match(rb"[ -~\n]{16}", start):
        raise InputError(
            f"{path} is not bare float32 values: it starts with a header, as .fbin files do, or has a "
            "length before each row, as .fvecs files do.\n"
            "Load it with the program that wrote it, and save the vectors with np.save."
        )


def _starts_with_size(start: bytes) -> bool:
    return 0 < int.from_bytes(start[:4], "little") < 0xFEFF  # which is UTF-32's mark


def _other_floats(start: bytes, words: np.ndarray) -> str:
    """The type of floats of another size. In a float32 the lower half is noise, and no number of its own."""
    if _are_numbers(start, "<f8") and not _are_numbers(start, "<f4"):
        return "float64"
    lower = np.unique(words.astype(np.uint16))
    if len(lower) < _FEWEST_HALVES:
        return ""
    halves: dict[str, np.ndarray] = {
        "float16": lower.view(np.float16),
        "bfloat16": (lower.astype(np.uint32) << 16).view(np.float32),
    }
    with np.errstate(invalid="ignore"):
        usual = (
            kind
            for kind, values in halves.items()
            if ((abs(values) > 1e-5) & (abs(values) < 64)).mean() > 0.97
        )
        return next(usual, "")


def _are_numbers(content: bytes, dtype: str) -> bool:
    """Whether the bytes are floats of usual sizes. Other bytes, read as floats, differ wildly in size."""
    values = np.frombuffer(content, dtype, len(content) // np.dtype(dtype).itemsize)
    with np.errstate(invalid="ignore"):
        sizes = np.abs(values[values != 0])
        return bool(sizes.size and ((sizes > 1e-20) & (sizes < 1e6)).mean() > 0.9)
