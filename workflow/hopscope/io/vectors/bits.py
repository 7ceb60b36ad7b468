"""Binary codes that are packed eight bits to a byte, as np.packbits and faiss keep them."""

from dataclasses import replace

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.vectors import Vectors

_SAMPLE_ROWS = 1000


def with_bits_settled(vectors: Vectors, packed_bits: bool | None) -> Vectors:
    """Packed vectors with each bit as -1 or 1, where every distance ranks as Hamming's does."""
    if packed_bits:
        if not _are_bytes(vectors.values):
            raise InputError(
                f"{vectors.source} does not hold bytes. Leave out `packed_bits` (--packed-bits)."
            )
        bits = np.unpackbits(vectors.values.astype(np.int16).astype(np.uint8), axis=1)
        return replace(vectors, values=bits.astype(np.float32) * 2 - 1)
    sample = vectors.values[:_SAMPLE_ROWS]
    if packed_bits is None and sample.dtype != np.float32 and _are_bytes(sample) and np.ptp(sample) >= 128:
        raise InputError(
            f"{vectors.source}: the values are bytes, which could be numbers or packed binary codes.\n"
            "Set `packed_bits` to true (--packed-bits) if each holds eight dimensions, or else to false "
            "(--no-packed-bits)."
        )
    return vectors


def _are_bytes(values: np.ndarray) -> bool:
    low, high = values.min(), values.max()
    return bool(low >= -128 and high <= (255 if low >= 0 else 127) and (values == values.round()).all())
