"""The version that every stored file carries."""

from pathlib import Path

from hopscope.core.errors import InputError

FORMAT_VERSION = 4
# Tables, figures and the report are made again when this changes.
VERSION = "0.4.0"


def check_version(found: int, path: str | Path) -> None:
    if found > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {found}, and this hopscope reads up to {FORMAT_VERSION}. "
            "Upgrade hopscope to open it."
        )
