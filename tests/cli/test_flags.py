"""Flags come from the settings, and one that would have no effect is refused."""

import inspect
import subprocess
import sys
from argparse import ArgumentParser
from typing import Literal

import networkx as nx
import numpy as np
import pytest
from pydantic import Field, PositiveInt

import hopscope
from hopscope.cli.calling import keywords
from hopscope.cli.flags import add_flags
from hopscope.cli.main import main
from hopscope.cli.parser import COMMANDS, command_parser, parse_command
from hopscope.core.errors import InputError
from hopscope.core.settings import Settings
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated


class Toy(Settings):
    size: PositiveInt = Field(3, description="Up to 100% of it.")
    colours: tuple[Literal["red", "blue"], ...] = ("red",)
    weight: Literal["auto"] | float = "auto"
    column: ColumnKey | None = None
    polished: bool = True


def toy(*words):
    parser = ArgumentParser()
    add_flags(parser, Toy)
    assert "Up to 100% of it. (default: 3)" in parser.format_help()
    return validated(Toy, keywords(parser.parse_args(words)))


def test_a_field_is_a_flag():
    assert toy() == Toy()
    words = "--size 5 --colours blue --colours red --weight 0.5 --column 2 --no-polished"
    assert toy(*words.split()) == Toy(size=5, colours=("blue", "red"), weight=0.5, column=2, polished=False)
    with pytest.raises(InputError, match=r"^size: got 0"):
        toy("--size", "0")


def test_every_flag_has_help():
    commands = {name: command_parser(name) for name in COMMANDS}
    bare = [
        (name, action.option_strings)
        for name, parser in commands.items()
        for action in parser._actions
        if action.option_strings
        and not (action.help or "").partition("(default")[0].replace("Repeat it for several.", "").strip()
    ]
    assert bare == []


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("evaluate rows.csv rows.csv --source a", "--source"),
        ("evaluate rows.csv rows.csv --bipartite", "--bipartite"),
        ("evaluate rows.csv rows.csv --graph --item b", "--item"),
        ("evaluate rows.csv held.csv --first-id 1", "--first-id"),
        ("split rows.csv out --target b", "--target"),
        ("split rows.csv out --no-directed", "--directed"),
        ("split rows.csv out --date-order day-first", "--date-order"),
        ("score rows.csv v.npy --sheet 1", "--sheet"),
        ("score rows.csv v.npy --records a.b", "--records"),
        ("score rows.csv v.npy --array v", "--array"),
        ("score rows.csv v.npy --baskets --repeated sum", "--repeated"),
        ("explain rows.csv v.npy 0 1 --top 3", "--top"),
        ("threshold rows.csv v.npy --min-degree 3", "--min-degree"),
    ],
)
def test_a_flag_without_effect_is_an_error(tmp_path, monkeypatch, capsys, command, flag):
    monkeypatch.chdir(tmp_path)
    nx.to_pandas_edgelist(nx.cycle_graph(8), "a", "b").to_csv("rows.csv", index=False)
    (tmp_path / "held.csv").write_text("a,b\n0,3\n")
    np.save("v.npy", np.eye(8))
    assert main(command.split()) == 1
    assert f"hopscope: {flag} " in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


# A flag that only shapes what is printed or saved, and a keyword that only objects in memory need.
OUTPUT_FLAGS = {"help", "format", "report", "verbose"}
PRINTING = {
    "score": set(),
    "explain": set(),
    "check": set(),
    "threshold": set(),
    "export": {"folder", "top"},
    "shrink": {"out"},
    "diversity": {"log", "per_owner", "figure", "table"},
    "split": set(),
    "evaluate": {"slices", "queries"},
    "classify": set(),
}
IN_MEMORY = {
    "score": set(),
    "explain": {"names", "other"},
    "check": {"train", "groups", "names"},
    "threshold": set(),
    "export": set(),
    "shrink": set(),
    "diversity": {"groups", "columns", "sessions"},
    "split": set(),
    "evaluate": {"groups"},
    "classify": set(),
}


@pytest.mark.parametrize("command", PRINTING)
def test_a_commands_arguments_are_its_functions_keywords(command):
    parser = command_parser(command)
    arguments = {action.dest for action in parser._actions} - OUTPUT_FLAGS - PRINTING[command]
    assert arguments == set(inspect.signature(getattr(hopscope, command)).parameters) - IN_MEMORY[command]


@pytest.mark.parametrize("command", PRINTING)
def test_help_loads_no_numerical_library(command):
    probe = "import sys, hopscope.cli.parser as p; p.command_parser(sys.argv[1])"
    probe += "; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe, command]).returncode == 0


@pytest.mark.parametrize(
    ("words", "key", "expected"),
    [
        ("evaluate train test --graph a --k 5 b", "embeddings", ["a", "b"]),
        ("evaluate train test --lists live", "embeddings", []),
        ("score graph a --verbose b", "vectors", ["a", "b"]),
        ("check graph a --verbose b --test rows new", "baseline", ["a", "b"]),
        ("check graph --lists old --lists new", "candidate", None),
        ("init --graph edges", "data", "edges"),
        ("explain --verbose graph a -- -x --verbose", "node", ["-x", "--verbose"]),
    ],
)
def test_flags_may_stand_between_the_files(words, key, expected):
    assert getattr(parse_command(*words.split()), key) == expected
