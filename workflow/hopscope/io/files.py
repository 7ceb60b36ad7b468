"""Opening files, compressed or not, and turning what goes wrong into messages."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.io.patterns import files_in_folder
from hopscope.io.signatures import binary_format

_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst", ".zip")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_PICKLES = (".pkl", ".pickle", ".gpickle", ".pt", ".pth", ".joblib", ".kv", ".model", ".wordvectors")
_CHECK_FILE = "Check that the file is complete, that its suffix fits its format and that you may read it."
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def existing_files(paths: Sequence[str | Path]) -> list[Path]:
    if not paths:
        raise InputError("No file was given, or the pattern matches none. Check the path.")
    files: list[str | Path] = []
    for path in paths:
        files += (files_in_folder(Path(path)) if Path(path).is_dir() else []) or [path]
    return [existing_file(path) for path in files]


def existing_file(name: str | Path) -> Path:
    """The path, once it is known to be a readable file that is neither empty nor a pickle."""
    path = Path(name)
    with _explaining_damage(path):
        if path.is_dir():
            fix = "Name one file in it." if files_in_folder(path) else "It holds no file of data."
            raise InputError(f"{path} is a folder. {fix}")
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path; the working folder is {Path.cwd()}.")
        if not path.is_file():
            raise InputError(f"{path} is a pipe or a device, and cannot be read twice. Save it as a file.")
    start = first_bytes(path)
    if not start:
        raise InputError(f"{path} is empty. Export or download it again.")
    is_pickle = start[:2] in _PICKLE_STARTS and not binary_format(start)[0]
    if is_pickle or (format_suffix(path) in _PICKLES and start[:2] == b"PK"):
        raise InputError(
            f"{path} is a pickle. Loading one can run any code, so it is never done.\n"
            "Save the data as CSV, npy or word2vec text, or load it yourself and call hopscope.score."
        )
    return path


def first_bytes(path: Path, count: int = 64) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(count)


def refuse_binary(path: Path, expected: str) -> None:
    """Name a file of a known binary format for what it is, where it was to be read as `expected`."""
    kind, fix = binary_format(first_bytes(path))
    if kind:
        raise InputError(f"{path} is {kind}, not {expected}. {fix}")


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: `.csv` for `plays.CSV.gz`."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _COMPRESSIONS else suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with _explaining_damage(path), _decompressed(path) as stream:
        yield stream


@contextmanager
def open_seekable(path: Path) -> Iterator[IO[bytes]]:
    """The file for a format that is read out of order, which a compressed stream does badly or not at all."""
    with open_bytes(path) as stream:
        yield io.BytesIO(stream.read()) if path.suffix.lower() in _COMPRESSIONS else stream


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    """The file as text, with every kind of line ending turned into a newline."""
    refuse_binary(path, "text")
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding=encoding)
        except UnicodeError as error:
            raise InputError(
                f"{path} is not {encoding} text: {error}.\n"
                "If it is text, set `encoding` (--encoding) to the one it has, such as cp1252 or utf-16."
            ) from None


def text_blocks(path: Path, encoding: str, size: int = 1 << 23) -> Iterator[str]:
    """The text in pieces that end where a line does, without byte-order marks."""
    with open_text(path, encoding) as stream:
        block = stream.read(size) + stream.readline()
        if "\0\0" in block[:512] or block[:512].count("\0") > len(block[:512]) / 4:
            raise InputError(
                f"{path} is not {encoding} text: it holds zero bytes.\n"
                "Give it the suffix of its real format, or set `encoding` (--encoding), such as utf-16-le."
            )
        while block:
            # Files that were joined end to end have a mark in the middle too.
            yield block.replace("\ufeff", "")
            block = stream.read(size) + stream.readline()


@contextmanager
def parsing(path: Path, expected: str) -> Iterator[None]:
    """Wrap a call to another library's parser, which may raise nearly anything for a damaged file."""
    try:
        yield
    except (InputError, MemoryError, UnicodeError):
        raise
    except Exception as error:
        detail = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise InputError(f"{path} cannot be read as {expected}: {detail}.\n{_CHECK_FILE}") from error


@contextmanager
def _explaining_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be read: {error}.\n{_CHECK_FILE}") from None


def _decompressed(path: Path) -> Any:
    match path.suffix.lower():
        case ".gz":
            return gzip.open(path)
        case ".bz2":
            return bz2.open(path)
        case ".xz":
            return lzma.open(path)
        case ".zst":
            return io.BufferedReader(pa.input_stream(str(path), compression="zstd"))
        case ".zip":
            return _only_member(path)
    return path.open("rb")


def _only_member(path: Path) -> IO[bytes]:
    with parsing(path, "a zip archive"), zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files. Unpack it and name the one to read.")
        return archive.open(names[0])
