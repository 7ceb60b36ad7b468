"""Downloading a dataset, and taking members out of an archive."""

import copy
import io
import lzma
import os
import ssl
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import inflate64
import pooch

from hopscope.core.errors import InputError
from hopscope.io.store.files import whole_file

# Some hosts turn away the names of Python's HTTP libraries.
_HEADERS = {"User-Agent": "hopscope", "Accept-Encoding": "identity"}
_ZLIB_ENCODINGS = ("gzip", "x-gzip", "deflate")
_OTHER_ENCODINGS = ("br", "zstd", "compress")
_ANY_HEADER = 32 + zlib.MAX_WBITS
_UNTRUSTED = "CERTIFICATE_VERIFY_FAILED"
_CERTIFICATE_ADVICE = "If your institution has its own certificate, name that file in REQUESTS_CA_BUNDLE"
_TIMEOUT_SECONDS = 120
_CHUNK_BYTES = 2**16
_DEFLATE64 = 9  # the zip method of Windows Explorer for large files, which zipfile lacks
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, ValueError, OSError)

Members = Iterator[tuple[str, Iterator[bytes]]]


def download(url: str, checksum: str | None, path: Path) -> None:
    """Fetch the file that is published at `url`, and refuse one that did not arrive whole."""
    # Servers declare an encoding both for what they compress and for files that were stored so.
    is_stored_so = urlsplit(url).path.lower().endswith((".gz", ".tgz"))
    try:
        encoded = _fetch(url, path)
        if checksum and (as_sent := _checksum(path, like=checksum)) == checksum:
            return
        if encoded and is_stored_so and not checksum:
            deque(_inflated(path), maxlen=0)  # only to see that it is whole
        elif encoded:
            with whole_file(path) as decoded, decoded.open("wb") as file:
                file.writelines(_inflated(path))
        if not path.stat().st_size:
            raise ValueError("the server sent an empty file")
    except (OSError, ValueError, zlib.error) as error:
        advice = _CERTIFICATE_ADVICE if _UNTRUSTED in str(error) else "Check `url`"
        raise InputError(
            f"{url} could not be fetched: {error}. {advice}, or download it and use `path`."
        ) from error
    if checksum and (found := _checksum(path, like=checksum)) != checksum:
        raise InputError(
            f"{url} has the checksum {as_sent if is_stored_so else found}, not {checksum}. "
            "If the file was meant to change, update `checksum`."
        )


def extract(archive: Path, pattern: str, folder: Path) -> None:
    """Copy the members whose path or file name matches `pattern` into `folder`, which is kept flat."""
    names, taken = [], 0
    try:
        for name, chunks in _tar_members(archive) if tarfile.is_tarfile(archive) else _zip_members(archive):
            base = PurePosixPath(name).name
            if base.startswith("._") or base == ".DS_Store" or name.startswith("__MACOSX/"):
                continue  # what macOS notes about the real files
            names.append(name)
            if pattern in (name, base) or fnmatchcase(name, pattern) or fnmatchcase(base, pattern):
                taken += 1
                with (folder / f"{taken:05}-{base}").open("wb") as file:
                    file.writelines(chunks)
    except RuntimeError as error:  # a password, or a rare method of compression
        raise InputError(f"{archive.name} cannot be opened: {error}. Unpack it, and use `path`.") from None
    except _DAMAGE as error:
        if getattr(error, "errno", None):  # the disk's fault, not the archive's
            raise
        raise InputError(
            f"{archive.name} is not a whole zip or tar archive ({error}). If it is the data file itself, "
            f"remove `member`. If it is damaged, delete {archive} to fetch it again."
        ) from None
    if not taken:
        raise InputError(
            f"{archive.name} has no member {pattern!r}. Set `member` to one such as {names[:10]}."
        )


def _fetch(url: str, path: Path) -> bool:
    """Store the body as it was sent, and return whether the server says that it is compressed."""
    encodings = []

    def before_reading(response: Any, **_: Any) -> None:
        if response.is_redirect or not response.ok:
            return
        if response.status_code not in (
            200,
            203,
        ):  # such as 202 Accepted, from a host that shuts out programs
            raise ValueError(f"the server answered {response.status_code} {response.reason} and not the file")
        # urllib3 would inflate a body that was cut short without a word.
        encoding = response.raw.headers.pop("Content-Encoding", "").lower()
        if encoding in _OTHER_ENCODINGS:
            raise ValueError(f"the server compresses it with {encoding}, though asked not to")
        encodings.append(encoding)

    options = {"headers": _HEADERS, "timeout": _TIMEOUT_SECONDS, "hooks": {"response": before_reading}}
    stores = _certificate_stores()
    for store in stores:
        try:
            pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES, verify=store, **options)(url, path, pooch=None)
            break
        except OSError as error:
            if store is stores[-1] or _UNTRUSTED not in str(error):
                raise
    return encodings[-1] in _ZLIB_ENCODINGS


def _certificate_stores() -> list[str | bool]:
    """What may vouch for a server: the bundle named for requests, or else the system's file and folders."""
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE"):
        return [bundle]
    folders = [
        name for name in os.environ.get("SSL_CERT_DIR", "").split(os.pathsep) if name and Path(name).is_dir()
    ]
    return [ssl.get_default_verify_paths().cafile or True, *folders]  # True stands for certifi's


def _inflated(path: Path) -> Iterator[bytes]:
    """The content of a gzip or zlib file, which may be several streams in a row."""
    inflater = zlib.decompressobj(_ANY_HEADER)
    with path.open("rb") as file:
        for chunk in _chunks(file):
            while chunk:
                if inflater.eof:
                    inflater = zlib.decompressobj(_ANY_HEADER)
                yield inflater.decompress(chunk)
                chunk = inflater.unused_data
    if not inflater.eof:
        raise ValueError("the compressed file was cut short")


def _checksum(path: Path, like: str) -> str:
    algorithm = like.partition(":")[0]
    return f"{algorithm}:{pooch.file_hash(str(path), algorithm)}"


def _tar_members(archive: Path) -> Members:
    with tarfile.open(archive) as tarred:
        for info in tarred:
            if info.isfile() and (content := tarred.extractfile(info)):
                yield info.name.removeprefix("./"), _chunks(content)
        # tarfile stops quietly at a damaged header, and never reaches the compression's own checksum.
        padding = 0
        for chunk in _chunks(tarred.fileobj):
            if any(chunk):
                raise tarfile.ReadError("more follows its last readable member")
            padding += len(chunk)
        if not padding and isinstance(tarred.fileobj, io.BufferedReader):
            raise tarfile.ReadError("its end is missing")


def _zip_members(archive: Path) -> Members:
    with zipfile.ZipFile(archive) as zipped:
        for entry in zipped.infolist():
            if not entry.is_dir():
                read = _deflate64_chunks if entry.compress_type == _DEFLATE64 else _zip_chunks
                yield entry.filename, read(zipped, entry)


def _zip_chunks(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    if entry.flag_bits & 1:
        raise RuntimeError(f"{entry.filename} needs a password")
    with zipped.open(entry) as member:
        yield from _chunks(member)


def _deflate64_chunks(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    stored = copy.copy(entry)  # described so, zipfile hands over the compressed bytes unchecked
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, entry.compress_size
    del stored.CRC
    inflater, crc = inflate64.Inflater(), 0
    buffer = memoryview(bytearray(_CHUNK_BYTES))  # reused, since inflate64 never frees its input
    for compressed in _zip_chunks(zipped, stored):
        buffer[: len(compressed)] = compressed
        chunk = inflater.inflate(buffer[: len(compressed)])
        crc = zlib.crc32(chunk, crc)
        yield chunk
    if crc != entry.CRC:
        raise zipfile.BadZipFile(f"Bad CRC-32 for file {entry.filename!r}")


def _chunks(file: Any) -> Iterator[bytes]:
    return iter(partial(file.read, _CHUNK_BYTES), b"")
