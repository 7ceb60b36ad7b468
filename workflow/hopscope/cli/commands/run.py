"""`hopscope run`."""

import os
import re
import shlex
import sys
from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from hopscope.core.bundle import snakefile, workflow_folder
from hopscope.core.errors import InputError

USAGE = "[CONFIG] [Snakemake's flags, such as --dry-run or --verbose]"
# As in profiles/default. They also end the words of --configfile, so that a target may follow.
DEFAULT_FLAGS = ("--scheduler=greedy", "--keep-going", "--rerun-incomplete", "--logger=hopscope")
_SETS_CORES = re.compile(r"(-[cj](\d*|all|unlimited)|--(cores|jobs|profile)(=.*)?)")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", nargs="?", metavar="CONFIG", help="comes first (default: config.yaml)")


def run(words: list[str]) -> NoReturn:
    named = bool(words) and not words[0].startswith("-")
    config, flags = (words[0], words[1:]) if named else ("config.yaml", words)
    for before, word in pairwise(words):
        if word.endswith((".yaml", ".yml")) and not named and not re.search("config|profile|ya?ml$", before):
            raise InputError(f"The config comes before the flags: hopscope run {word} ...")
    command = ["--snakefile", snakefile()]
    if named or not any(flag.startswith("--configfile") for flag in flags):
        if not Path(config).is_file():
            raise InputError(f"There is no config file {config}. `hopscope init` writes one to start from.")
        _check_yaml(config)
        command += ["--configfile", config]
    command += [*DEFAULT_FLAGS, "--logger-hopscope-brief"]
    if not any(map(_SETS_CORES.fullmatch, flags)) and "SNAKEMAKE_PROFILE" not in os.environ:
        command += ["--cores", "all"]
    own_profile = Path("profiles/default").exists() and not workflow_folder().samefile(".")
    if not own_profile:  # the workflow's holds only those flags, and Snakemake would announce it
        command[:0] = ["--workflow-profile", "none"]

    from snakemake.cli import main

    os.environ["HOPSCOPE_COMMAND"] = shlex.join(["hopscope", "run", *words])  # for the report
    sys.exit(main(command + flags))  # in this process, so that signals and the exit status are Snakemake's


def _check_yaml(path: str) -> None:
    """Refuse a config that is not YAML, which Snakemake would report with a traceback and no line."""
    import yaml

    try:
        values = yaml.safe_load(Path(path).read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise InputError(
            f"{path} has no `datasets` and `models`. `hopscope init` writes a config to start from."
        )
