"""The files that name versions agree with each other."""

import re
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LINES = [line for line in (ROOT / "envs/requirements.txt").read_text().splitlines() if line[:1] != "#"]
PINS = dict(line.partition("==")[::2] for line in LINES)
PYPI_NAMES = {"matplotlib-base": "matplotlib", "pytorch-cpu": "torch"}


def test_pins_are_plain_names_and_versions():
    assert [line for line in LINES if not re.fullmatch(r"[a-z0-9-]+==[0-9][0-9a-z.]*", line)] == []


def test_pins_satisfy_the_project_and_its_extras():
    for group in [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]:
        for needed in map(Requirement, group):
            assert PINS[canonicalize_name(needed.name)] in needed.specifier, needed


def test_the_conda_environment_has_every_dependency_at_its_pin():
    *from_conda, from_pip = yaml.safe_load((ROOT / "envs/hopscope.yaml").read_text())["dependencies"]
    entries = [re.split("=+", entry) for entry in [*from_conda, *from_pip["pip"]] if entry != "pip"]
    versions = {PYPI_NAMES.get(name, name): version for name, version in entries if name != "python"}
    needed = [canonicalize_name(Requirement(entry).name) for entry in PROJECT["dependencies"]]
    assert versions == {name: PINS[name] for name in needed}


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == PROJECT["version"]
