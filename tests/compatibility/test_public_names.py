"""Every public name. Add new ones to public_names.txt; one that is there may never go."""

import inspect
from pathlib import Path

import hopscope
from hopscope.cli.parser import build_parser
from hopscope.config import datasets
from hopscope.config.grids import ModelEntry
from hopscope.config.study import TopLevel
from hopscope.models import registry


def public_names():
    names = {"python": hopscope.__all__, "Result": [name for name in vars(hopscope.Result) if name[0] != "_"]}
    for function in (hopscope.score, hopscope.compare, hopscope.proximities):
        names[f"{function.__name__}()"] = inspect.signature(function).parameters
    for command, parser in build_parser()._subparsers._group_actions[0].choices.items():
        names[f"hopscope {command}"] = [flag for action in parser._actions for flag in action.option_strings]
    for kind, dataset in datasets.KINDS.items():
        names[f"kind {kind}"] = dataset.model_fields
        if "columns" in dataset.model_fields:
            names[f"kind {kind} columns"] = dataset.model_fields["columns"].annotation.model_fields
    names |= {f"method {method}": registry.load(method).Params.model_fields for method in registry.MODULES}
    blocks = {
        "config": TopLevel,
        "model": ModelEntry,
        "labels": datasets.Labels,
        "labels columns": datasets.LabelColumns,
    }
    names |= {block: settings.model_fields for block, settings in blocks.items()}
    return {place: set(found) for place, found in names.items()}


def test_the_public_names_are_the_listed_ones():
    lines = Path(__file__).with_name("public_names.txt").read_text().splitlines()
    assert public_names() == {
        place: set(names.split()) for place, names in (line.split(":") for line in lines)
    }
