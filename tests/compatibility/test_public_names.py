"""Every public name. Add new ones to public_names.txt; one that is there may never go."""

import inspect
import re
from pathlib import Path

import hopscope
from hopscope.cli.parser import build_parser
from hopscope.config import datasets
from hopscope.config.grids import ModelEntry
from hopscope.config.parsing import TopLevel
from hopscope.measures import registry as measures
from hopscope.measures.retrieval.settings import BASELINES
from hopscope.models import registry


def public_names():
    names = {"python": hopscope.__all__}
    for name in set(hopscope.__all__) - {"InputError", "Proximities"}:
        found = getattr(hopscope, name)
        if inspect.isclass(found):
            members = [*dir(found), *getattr(found, "__dataclass_fields__", ())]
            members += re.findall(r"self\.(\w+)(?:: [^=]+)? =", inspect.getsource(found))
            names[name] = [member for member in members if member[0] != "_"]
        else:
            names[f"{name}()"] = inspect.signature(found).parameters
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
        "holdout": datasets.HoldoutConfig,
        "diversity": datasets.DiversityConfig,
        "labels": datasets.Labels,
        "labels columns": datasets.LabelColumns,
    }
    names |= {block: settings.model_fields for block, settings in blocks.items()}
    names |= {f"baseline {name}": kind.model_fields for name, kind in BASELINES.items()}
    names["cautions"] = measures.caution_kinds()
    return {place: set(found) for place, found in names.items()}


def test_the_public_names_are_the_listed_ones():
    lines = Path(__file__).with_name("public_names.txt").read_text().splitlines()
    assert public_names() == {
        place: set(names.split()) for place, names in (line.split(":") for line in lines)
    }
