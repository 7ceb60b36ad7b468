"""Outputs among the files of a user, which replace only what hopscope wrote and nobody has changed.

A hidden record beside the files keeps their checksums. It is named after the `kind` of output, so that an
export and a split can share a folder. A page carries its own checksum, since it is mailed and moved alone.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hopscope.core.errors import InputError
from hopscope.io.store.old_outputs import is_old_page, old_export_files
from hopscope.io.store.written import holds_something

_SEAL = b"<!-- hopscope sha256:"


@contextmanager
def owned_folder(folder: str | Path, kind: str, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files replace the earlier ones of `kind` once the block succeeds."""
    folder = Path(folder)
    require_replaceable(folder, kind, (), inputs)
    folder.mkdir(parents=True, exist_ok=True)
    # Inside the folder, which may be a mount point, and whose group and mode the new files then inherit.
    with TemporaryDirectory(dir=folder, prefix=".partial") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        written = {
            path.relative_to(new).as_posix(): _checksum(path) for path in new.rglob("*") if path.is_file()
        }
        earlier = require_replaceable(folder, kind, written, inputs)
        # Until the last file has moved, the record admits both versions, so a kill blocks no later write.
        _save_record(folder, kind, earlier, written)
        with ExitStack() as undo:
            for name in sorted({*earlier, *written}):
                _swap(folder / name, new / name, old / name, undo)
            undo.pop_all()
        _save_record(folder, kind, written)


@contextmanager
def owned_file(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a temporary path of the same name, which takes the place of `path` once the block succeeds."""
    path = Path(path)
    with owned_folder(path.parent, path.name, inputs) as new:
        yield new / path.name


def require_replaceable(
    folder: str | Path, kind: str, names: Iterable[str], inputs: Iterable[str | Path] = ()
) -> dict[str, str]:
    """Refuse, by the file's name, if writing `names` would cost the user a file. Gives `owned_files`."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    owned = owned_files(folder, kind)
    replaced = {(folder / name).resolve() for name in owned}
    for path in inputs:
        if Path(path).resolve() in replaced:
            raise InputError(f"{path} is an input, and the output would replace it. Name another place.")
    for name in names:
        if name not in owned and holds_something(folder / name):
            raise _foreign(folder / name)
    return owned


def require_replaceable_file(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    require_replaceable(Path(path).parent, Path(path).name, [Path(path).name], inputs)


def owned_files(folder: Path, kind: str) -> dict[str, str]:
    """The checksums, by name, of the files of `kind` that are still as hopscope wrote them."""
    if (record := record_path(folder, kind)).exists():
        try:
            known: dict[str, list[str]] = json.loads(record.read_bytes())
        except ValueError:
            raise _foreign(record) from None
        inside = [name for name in known if (folder / name).resolve() == folder.resolve() / name]
        found = {name: _checksum(folder / name) for name in inside if (folder / name).is_file()}
        return {name: checksum for name, checksum in found.items() if checksum in known[name]}
    return {path.name: _checksum(path) for path in old_export_files(folder)} if kind == "export" else {}


def adopt_files(folder: Path, kind: str, names: Iterable[str]) -> None:
    _save_record(folder, kind, {name: _checksum(folder / name) for name in names})


def save_page(path: str | Path, page: str) -> None:
    """Write an HTML page, in the place of an unchanged page of hopscope's at most."""
    require_replaceable_page(path)
    _write(Path(path), _sealed(page.encode()))


def require_replaceable_page(path: str | Path) -> None:
    if holds_something(path := Path(path)):
        content = path.read_bytes() if path.is_file() else b""
        page, seal, _ = content.rpartition(_SEAL)
        if not (content == _sealed(page) if seal else is_old_page(content)):
            raise _foreign(path)


def _swap(path: Path, new: Path, old: Path, undo: ExitStack) -> None:
    """Put `new`, if there is one, in the place of `path`, and keep what was there as `old`."""
    if path.exists():
        if new.exists():
            shutil.copymode(path, new)
        old.parent.mkdir(parents=True, exist_ok=True)
        path.replace(old)
        undo.callback(old.replace, path)
    if new.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        new.replace(path)
        undo.callback(path.unlink)


def _foreign(path: Path) -> InputError:
    return InputError(
        f"{path} exists, and hopscope did not write it as it is now, so it was left alone. "
        "Move it, or name another place."
    )


def record_path(folder: Path, kind: str) -> Path:
    return folder / f".{kind}.hopscope"


def _save_record(folder: Path, kind: str, *versions: Mapping[str, str]) -> None:
    names = sorted({name for version in versions for name in version})
    record = {name: [version[name] for version in versions if name in version] for name in names}
    _write(record_path(folder, kind), json.dumps(record, indent=1).encode())


def _write(path: Path, content: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _sealed(page: bytes) -> bytes:
    return page + _SEAL + hashlib.sha256(page).hexdigest().encode() + b" -->\n"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
