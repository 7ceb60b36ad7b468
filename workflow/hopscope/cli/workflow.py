"""`hopscope init` and `hopscope run`."""

import os
import re
import shutil
import sys
from argparse import Namespace
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from hopscope.errors import InputError

_SETS_CORES = re.compile(r"(-[cj](\d*|all|unlimited)|--(cores|jobs|profile)(=.*)?)")


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it around the package."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundle" if (package / "bundle" / "Snakefile").exists() else package.parents[1]


def init(arguments: Namespace) -> None:
    folder, source = Path(arguments.folder), workflow_folder() / "config"
    if (folder / "config.yaml").exists():
        raise InputError(
            f"{folder / 'config.yaml'} exists, and was left as it is. Move it, or name another folder."
        )
    for file in [*sorted((source / "profiles").rglob("*")), source / "paper.yaml", source / "config.yaml"]:
        copy = folder / file.relative_to(source)
        if file.is_file() and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    print(
        f"Wrote config.yaml, paper.yaml and profiles/ in {folder.resolve()}.\n"
        "Edit config.yaml, and start it there with: hopscope run"
    )


def run(words: list[str]) -> NoReturn:
    named = bool(words) and not words[0].startswith("-")
    config, flags = (words[0], words[1:]) if named else ("config.yaml", words)
    for before, word in pairwise(words):
        if word.endswith((".yaml", ".yml")) and not named and not re.search("config|profile|ya?ml$", before):
            raise InputError(f"The config comes before the flags: hopscope run {word} ...")
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(workflow_folder() / "Snakefile")]
    if named or not any(flag.startswith("--configfile") for flag in flags):
        if not Path(config).is_file():
            raise InputError(f"There is no config file {config}. `hopscope init` writes one to start from.")
        _check_yaml(config)
        command += ["--configfile", config]
    # --configfile takes any number of words, so a flag that takes none closes it.
    command.append("--rerun-incomplete")
    if not any(map(_SETS_CORES.fullmatch, flags)) and "SNAKEMAKE_PROFILE" not in os.environ:
        command += ["--cores", "all"]
    os.execv(sys.executable, command + flags)


def _check_yaml(path: str) -> None:
    """Snakemake reports a syntax error with a traceback, and without its line."""
    import yaml

    try:
        values = yaml.safe_load(Path(path).read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise InputError(
            f"{path} has no `datasets` and `models`. `hopscope init` writes a config to start from."
        )
