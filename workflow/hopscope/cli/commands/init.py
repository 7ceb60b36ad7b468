"""`hopscope init`."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from hopscope.cli.calling import add_options, keywords
from hopscope.core.bundle import workflow_folder
from hopscope.core.errors import InputError
from hopscope.io.patterns import matching_files

USAGE = "[FILE [options] | FOLDER]"
_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".parquet", ".json", ".jsonl", ".xlsx", ".gz", ".zip")
_MOST_COLUMNS = 15


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="?",
        default=".",
        metavar="FILE",
        help="A log or a graph to write config.yaml for. A folder gets the example configs and the profiles.",
    )
    parser.add_argument("--graph", action="store_true", default=None, help="FILE is a graph.")
    add_options(parser, "init")


def run(arguments: Namespace) -> None:
    options, path = keywords(arguments), Path(arguments.data)
    names_data = not path.is_dir() and (matching_files(arguments.data) or path.suffix in _DATA_SUFFIXES)
    if not names_data and options.keys() == {"data"}:
        _copy_examples(path)
    else:
        _write_config(options)


def _write_config(options: dict[str, Any]) -> None:
    from hopscope.api.starting import draft_config
    from hopscope.core.words import one_line

    config = _free_config(Path())
    draft = draft_config(**options)
    with config.open("x", encoding="utf-8") as file:
        file.write(draft.config)
    roles = [
        pair for pair in draft.roles.items() if pair[1] != "not used" or len(draft.roles) <= _MOST_COLUMNS
    ]
    lines = [
        f"Wrote config.yaml for {options['data']}, which has {draft.size}.",
        *(f"  {column}: {role}" for column, role in roles),
        "Next, run: hopscope run",
    ]
    print("\n".join(map(one_line, lines)))


def _free_config(folder: Path) -> Path:
    if (config := folder / "config.yaml").exists() or config.is_symlink():
        raise InputError(f"{config} exists, and was left as it is. Move it, or start in another folder.")
    return config


def _copy_examples(folder: Path) -> None:
    _free_config(folder)
    source = workflow_folder() / "config"
    configs = [source / name for name in ("paper.yaml", "benchmark.yaml", "config.yaml")]
    for file in [*sorted((source / "profiles").rglob("*")), *configs]:
        copy = folder / file.relative_to(source)
        if file.is_file() and not (copy.exists() or copy.is_symlink()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    print(
        f"Wrote config.yaml, paper.yaml, benchmark.yaml and profiles/ in {folder.resolve()}.\n"
        "Edit config.yaml, and start it there with: hopscope run\n"
        "To rank your method on public networks, add it to benchmark.yaml: hopscope run benchmark.yaml"
    )
