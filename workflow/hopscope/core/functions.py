"""A function of the user's own, which the config names as `module:function` beside its keyword arguments."""

import inspect
import logging
import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from pydantic import ConfigDict, model_validator

from hopscope.core.errors import InputError
from hopscope.core.settings import Settings

logger = logging.getLogger(__name__)
# The key for the files that the function reads. As a field, it would show in every stored `params`.
_FILES = "depends_on"


class UserFunction(Settings):
    """Settings whose unknown keys are the keyword arguments of `function`."""

    model_config = ConfigDict(extra="allow")

    positional: ClassVar[int] = 1  # how many arguments hopscope passes first
    supplied: ClassVar[tuple[str, ...]] = ()  # passed to a function that has a parameter of that name
    offered: ClassVar[tuple[str, ...]] = ()  # those of them that a key of the config may replace

    function: str

    @model_validator(mode="before")
    @classmethod
    def _fit_the_signature(cls, values: Any) -> Any:
        if not isinstance(values, dict) or not isinstance(values.get("function"), str):
            return values
        signature = inspect.signature(_find(values["function"]))
        values = {key: _with_numbers(value) for key, value in values.items()}
        keywords = {key: value for key, value in values.items() if key not in (*cls.model_fields, _FILES)}
        files = values.get(_FILES, [])
        if not isinstance(files, list) or not all(isinstance(name, str) for name in files):
            raise ValueError(f"write `{_FILES}` as a list of files or folders, such as [weights.npy]")
        for key in keywords.keys() & set(cls.supplied) - set(cls.offered):
            raise ValueError(f"hopscope supplies `{key}` itself; remove it")
        supplied = {key: None for key in cls.supplied if key in signature.parameters.keys() - keywords}
        try:
            signature.bind(*[None] * cls._positional(signature), **keywords, **supplied)
        except TypeError as error:
            raise ValueError(f"{values['function']}{signature} cannot take these keys: {error}") from None
        # A default that is written out must not make a new grid point, or rerun anything.
        defaults = {name: repr(parameter.default) for name, parameter in signature.parameters.items()}
        return {
            key: value
            for key, value in values.items()
            if key not in keywords or repr(value) != defaults.get(key)
        }

    def input_files(self, dataset: str) -> dict[str, str]:
        """The function's own file, and those that it is declared to read."""
        source = getattr(sys.modules[self.function.partition(":")[0]], "__file__", None)
        files = {"function": source} if source else {}
        for name in getattr(self, _FILES, []):
            for path in _files_at(Path(name.replace("{dataset}", dataset)).expanduser()):
                files[f"{_FILES}.{len(files)}"] = str(path)
        return files

    def asked_for(self) -> list[str]:
        """Those of `supplied` that the function has parameters for."""
        names = inspect.signature(_find(self.function)).parameters.keys() - (self.model_extra or {})
        return [key for key in self.supplied if key in names]

    @classmethod
    def _positional(cls, signature: inspect.Signature) -> int:
        """A function that starts with a supplied name takes nothing before it."""
        return 0 if next(iter(signature.parameters), None) in cls.supplied else cls.positional

    def call(self, *arguments: object, **supplied: object) -> Any:
        function = _find(self.function)
        arguments = arguments[: self._positional(inspect.signature(function))]
        wanted = {key: supplied[key] for key in self.asked_for()}
        keywords = {key: value for key, value in (self.model_extra or {}).items() if key != _FILES}
        try:
            return function(*arguments, **wanted, **keywords)
        except Exception as error:
            logger.info("%s failed", self.function, exc_info=True)
            raise InputError(f"{self.function} raised {error!r}. Its traceback is in the log.") from error


def _files_at(path: Path) -> list[Path]:
    """A folder's files, without those that Python or an editor leaves there; or else the path itself."""
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts)
    ] or [path]


def _with_numbers(value: Any) -> Any:
    """The value with texts such as 1e-3, which YAML does not take for numbers, turned into numbers."""
    if isinstance(value, list):
        return [_with_numbers(part) for part in value]
    return (
        float(value)
        if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d*)?[eE][+-]?\d+", value)
        else value
    )


def _find(name: str) -> Callable[..., Any]:
    module_name, colon, function_name = name.partition(":")
    if not colon:
        raise ValueError(f"write `function` as module:function, not {name!r}")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        function = getattr(import_module(module_name), function_name)
    except Exception as error:
        raise ValueError(
            f"`function` {name} cannot be loaded: {error}. "
            f"Its module must be installed, or lie in {Path.cwd()}"
        ) from None
    if not callable(function):
        raise ValueError(f"`function` {name} is not a function")
    return function
