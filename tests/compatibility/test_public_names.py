"""Every public name. Running this file adds new ones to public_names.txt; one that is there may never go."""

import inspect
import re
from pathlib import Path

import hopscope
from hopscope.cli.parser import COMMANDS, command_parser
from hopscope.config import datasets
from hopscope.config.grids import ModelEntry
from hopscope.config.parsing import TopLevel
from hopscope.core.vectors import Vectors
from hopscope.measures import registry as measures
from hopscope.measures.retrieval.settings import BASELINES
from hopscope.models import registry
from hopscope.uses.diversity import DiversityBlock
from hopscope.uses.recommending import HoldoutBlock

LISTED = Path(__file__).with_name("public_names.txt")


def public_names():
    names = {"python": hopscope.__all__}
    for name in set(hopscope.__all__) - {"InputError", "Proximities"}:
        found = getattr(hopscope, name)
        if inspect.isclass(found):
            members = [*dir(found), *getattr(found, "__dataclass_fields__", ())]
            inner = [*dir(Vectors), *Vectors.__dataclass_fields__] if issubclass(found, Vectors) else []
            for kind in (one for one in found.__mro__ if one.__module__.startswith("hopscope")):
                members += inspect.get_annotations(kind)
                members += re.findall(r"self\.(\w+)(?:: [^=]+)? =", inspect.getsource(kind))
            names[name] = [member for member in members if member[0] != "_" and member not in inner]
        else:
            names[f"{name}()"] = inspect.signature(found).parameters
    for command, parser in zip(COMMANDS, map(command_parser, COMMANDS), strict=True):
        names[f"hopscope {command}"] = [flag for action in parser._actions for flag in action.option_strings]
    for kind, dataset in datasets.KINDS.items():
        names[f"kind {kind}"] = dataset.model_fields
        if "columns" in dataset.model_fields:
            names[f"kind {kind} columns"] = dataset.model_fields["columns"].annotation.model_fields
    names |= {f"method {method}": registry.load(method).Params.model_fields for method in registry.MODULES}
    blocks = {
        "config": TopLevel,
        "model": ModelEntry,
        "holdout": HoldoutBlock,
        "diversity": DiversityBlock,
        "labels": datasets.Labels,
        "labels columns": datasets.LabelColumns,
    }
    names |= {block: settings.model_fields for block, settings in blocks.items()}
    names |= {f"baseline {name}": kind.model_fields for name, kind in BASELINES.items()}
    names["cautions"] = measures.caution_kinds()
    return {place: set(found) for place, found in names.items()}


def listed_names():
    lines = LISTED.read_text().splitlines()
    return {place: set(names.split()) for place, names in (line.split(":") for line in lines)}


def test_the_public_names_are_the_listed_ones():
    assert public_names() == listed_names()


if __name__ == "__main__":
    known, found = listed_names(), public_names()
    names = {place: sorted(known.get(place, set()) | found.get(place, set())) for place in known | found}
    LISTED.write_text("".join(" ".join([f"{place}:", *names[place]]) + "\n" for place in sorted(names)))
