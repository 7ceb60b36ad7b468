"""The command line's grammar. Each command is a module of `commands`, and a line here."""

from argparse import ArgumentParser, Namespace
from importlib import import_module

COMMANDS = {
    "init": "Write a config.yaml for your file of data, or the example configs in a folder.",
    "run": "Run the workflow in this folder.",
    "score": "Say which embedding's distances show how a graph's nodes are related.",
    "explain": "Say what a pair's distance means, or list a node's nearest nodes.",
    "split": "Write training and test rows, to train elsewhere and then `evaluate`.",
    "embed": "Train a built-in model on baskets or a graph, with no config.",
    "evaluate": "Say which embedding recommends best on held-out rows, against strong baselines.",
    "export": "Write vectors that any inner-product index serves with the ranking that was measured.",
    "shrink": "Find the smallest form of the vectors that is shown to recommend as well.",
    "diversity": "Measure users' diversity, and say whether the result depends on the embedding.",
    "classify": "Say which embedding predicts the nodes' labels best, against baselines that need none.",
    "check": "Check a new embedding against the last, and exit with 3 if it regressed.",
    "threshold": "Find the largest distance within which a given share of pairs is related.",
}


def overview_parser() -> ArgumentParser:
    """It only lists the commands, so that it loads none of them."""
    parser = ArgumentParser(
        prog="hopscope", description="Measure what the distances in a node embedding mean."
    )
    parser.add_argument("--version", action="store_true", help="Print the version.")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def command_parser(name: str) -> ArgumentParser:
    command = import_module(f"hopscope.cli.commands.{name}")
    # An abbreviation that works today would break when a flag is added.
    parser = ArgumentParser(
        f"hopscope {name}", f"%(prog)s {command.USAGE}", COMMANDS[name], allow_abbrev=False
    )
    command.add_arguments(parser)
    parser.set_defaults(run=command.run, flags=parser._option_string_actions.keys())
    return parser


def parse_command(name: str, *words: str) -> Namespace:
    """Flags may stand between the files. That way of parsing loses a `--`, which ends the flags."""
    parser = command_parser(name)
    return parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
