"""Telling binary formats by their first bytes, so that none is taken for text or for bare numbers."""

import re

NUMPY, SAFETENSORS = "a NumPy array", "a safetensors file"
_AS_TABLE = "Save it as CSV or parquet."
_AS_ARRAY = "Load it with the program that wrote it, and save the array with np.save."
_SIGNATURES = (
    (rb"\x93NUMPY", NUMPY, "Give it as the vectors, or name it .npy if it is a graph."),
    (rb"....\0\0\0\0\{\s*\"", SAFETENSORS, "Such a file can be given as the vectors only."),
    (rb"PAR1\x15", "a parquet table", "Name it .parquet, or set `format` (--table-format) to parquet."),
    (rb"PK\x03\x04", "a zip archive, as .npz and .xlsx files are", "Give it the suffix of its format."),
    (rb"\x1f\x8b\x08", "compressed with gzip", "Add .gz to its name."),
    (rb"\x28\xb5\x2f\xfd", "compressed with Zstandard", "Add .zst to its name."),
    (rb"\xd0\xcf\x11\xe0", "a workbook in Excel's old format", "Save it as xlsx or CSV."),
    (rb"ARROW1\0|\xff\xff\xff\xff..\0\0", "an Arrow or Feather table", _AS_TABLE),
    (rb"SQLite format 3\0|.{8}DUCK.\0", "a database", _AS_TABLE),
    (rb"Obj\x01", "an Avro table", _AS_TABLE),
    (rb"\x89HDF", "an HDF5 file", _AS_ARRAY),
    (rb"GGUF.\0", "a GGUF model", _AS_ARRAY),
    (rb"I[xwHB][A-Za-z0-9]{2}..\0\0", "a faiss index", "Save its `reconstruct_n()` with np.save."),
    (rb"\xba\x16\x4f\x2f", "a fastText model", "Give its .vec file."),
)


def binary_format(start: bytes) -> tuple[str, str]:
    """What a file that starts so is, and what to do with it. Both are empty for any other file."""
    found = ((kind, fix) for signature, kind, fix in _SIGNATURES if re.match(signature, start, re.DOTALL))
    return next(found, ("", ""))
