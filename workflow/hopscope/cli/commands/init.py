"""`hopscope init`."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hopscope.core.bundle import workflow_folder
from hopscope.core.errors import InputError

USAGE = "[FOLDER]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER")


def run(arguments: Namespace) -> None:
    folder, source = Path(arguments.folder), workflow_folder() / "config"
    if (folder / "config.yaml").exists():
        raise InputError(
            f"{folder / 'config.yaml'} exists, and was left as it is. Move it, or name another folder."
        )
    configs = [source / name for name in ("paper.yaml", "benchmark.yaml", "config.yaml")]
    for file in [*sorted((source / "profiles").rglob("*")), *configs]:
        copy = folder / file.relative_to(source)
        if file.is_file() and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    print(
        f"Wrote config.yaml, paper.yaml, benchmark.yaml and profiles/ in {folder.resolve()}.\n"
        "Edit config.yaml, and start it there with: hopscope run\n"
        "To rank your method on public networks, add it to benchmark.yaml: hopscope run benchmark.yaml"
    )
