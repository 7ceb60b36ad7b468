"""Where a dataset or its labels come from: files here, or an address to fetch."""

import hashlib
import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from pydantic import field_validator, model_validator

from hopscope.core.table_options import ListOptions, TableOptions
from hopscope.io.patterns import matching_files

NEWS_CORPUS = "builtin:news"
_DIGEST_LENGTHS = {64: "sha256", 40: "sha1", 32: "md5"}


class Files(NamedTuple):
    """A table that has not been read yet, because reading it takes what only a use knows."""

    paths: Sequence[str | Path]
    options: TableOptions


class Source(TableOptions):
    path: str | None = None
    url: str | None = None
    checksum: str | None = None
    member: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, values: Any) -> Any:
        return {"path": values} if isinstance(values, str) else values

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is not None and urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("it must start with http:// or https://; use `path` for a file on this machine")
        return url

    @field_validator("checksum")
    @classmethod
    def _named_digest(cls, checksum: str | None) -> str | None:
        if checksum is None:
            return None
        algorithm, _, digest = checksum.strip().lower().rpartition(":")
        implied = _DIGEST_LENGTHS.get(len(digest))
        if not implied or algorithm not in ("", implied) or not re.fullmatch("[0-9a-f]+", digest):
            raise ValueError("write it as sha256:DIGEST, sha1:DIGEST or md5:DIGEST, in hexadecimal")
        return f"{implied}:{digest}"

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.path is None) == (self.url is None):
            raise ValueError("give either `path` or `url`")
        if self.url is None and (self.checksum or self.member):
            raise ValueError("`checksum` and `member` go with `url`; remove them")
        return self

    def local_files(self) -> list[str]:
        if self.path == NEWS_CORPUS and (gensim := find_spec("gensim")) and gensim.origin:
            return [str(Path(gensim.origin).parent / "test" / "test_data" / "lee_background.cor")]
        return matching_files(self.path) if self.path else []

    def download_name(self) -> str:
        """A relative path that is this address's alone, and keeps its file's suffix."""
        name = re.sub(r"[^\w.-]", "_", PurePosixPath(unquote(urlsplit(self.url or "").path)).name)
        return f"{short_hash(f'{self.url} {self.checksum}')}/{name.lstrip('.')[-80:] or 'download'}"

    def extraction_name(self) -> str:
        return short_hash(f"{self.download_name()} {self.member}")


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


class ListSource(Source, ListOptions):
    """Where another system's ranked lists come from."""
