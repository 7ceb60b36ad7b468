"""Files of arrays, NumPy's and safetensors, opened without unpickling; and torch's tensors as arrays."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from hopscope.core.errors import InputError
from hopscope.io.files import first_bytes, open_bytes, open_seekable, parsing, refuse_binary
from hopscope.io.signatures import SAFETENSORS, binary_format
from hopscope.io.store.version import check_version


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    """The arrays of an npz or safetensors file by name, or an npy file's one array under the name ""."""
    if binary_format(first_bytes(path))[0] == SAFETENSORS:
        return _load_safetensors(path)
    with open_seekable(path) as stream, parsing(path, "a NumPy file"):
        if not stream.read(6).startswith((b"\x93NUMPY", b"PK")):
            refuse_binary(path, "a NumPy file")
            raise InputError(f"{path} is not a NumPy file. Give it the suffix of its real format.")
        stream.seek(0)
        try:
            loaded = np.load(stream, allow_pickle=False)
            arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        except MemoryError as error:
            raise InputError(f"{path} does not fit in memory: {error}. Use a part of it.") from None
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
            raise InputError(
                f"{path} holds pickled Python objects. Loading them can run any code, so it is never done.\n"
                "Save plain arrays, and ids as `np.array(ids, dtype=str)`."
            ) from None
        if "format_version" in arrays:
            check_version(int(arrays["format_version"]), path)
    return {name: np.asarray(array) for name, array in arrays.items()}


def _load_safetensors(path: Path) -> dict[str, np.ndarray]:
    import safetensors

    with open_bytes(path) as stream, parsing(path, "safetensors"):
        stored = safetensors.deserialize(stream.read())
    arrays = {}
    for name, tensor in sorted(stored):
        if tensor["dtype"] == "BF16":  # NumPy lacks this type, which is the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif kind := re.fullmatch(r"([FIU])(8|16|32|64)|BOOL", tensor["dtype"]):
            dtype = f"<{kind[1].lower()}{int(kind[2]) // 8}" if kind[1] else "bool"
            values = np.frombuffer(tensor["data"], dtype)
        else:
            raise InputError(f"{path}: {name!r} is of type {tensor['dtype']}. Save it as float32.")
        arrays[name] = values.reshape(tensor["shape"])
    return arrays


def untensored(value: Any) -> Any:
    if isinstance(value, list | tuple) and not set(map(type, value)) <= {int, float}:
        return [untensored(part) for part in value]
    if not hasattr(value, "detach"):
        return value
    tensor = value.detach().cpu().to_dense()
    # NumPy has no bfloat16.
    return (tensor.float() if tensor.element_size() < 4 else tensor).numpy()
