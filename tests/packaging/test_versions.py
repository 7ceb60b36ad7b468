"""The files that name versions agree with each other."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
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


@pytest.mark.parametrize(
    ("minor", "system", "machine"),
    [
        *((minor, "Linux", "x86_64") for minor in range(10, 15)),
        (11, "Darwin", "arm64"),
        (11, "Darwin", "x86_64"),
    ],
)
def test_make_refuses_the_pythons_that_cannot_install_the_project(tmp_path, minor, system, machine):
    (tmp_path / "sitecustomize.py").write_text(
        f"import platform, sys; sys.version_info = (3, {minor}, 0)\n"
        f"platform.system, platform.machine = lambda: {system!r}, lambda: {machine!r}"
    )
    (tmp_path / "Makefile").write_text(
        f"include {ROOT}/Makefile\ncheck:\n\t@PYTHONPATH=. '{sys.executable}' $(CHECK_PYTHON)"
    )
    done = subprocess.run(["make", "check"], cwd=tmp_path, capture_output=True, text=True)
    listed = f"Programming Language :: Python :: 3.{minor}" in PROJECT["classifiers"]
    assert listed == (f"3.{minor}" in SpecifierSet(PROJECT["requires-python"]))
    supported = listed and (system, machine) != ("Darwin", "x86_64")
    assert (done.returncode == 0, "hopscope needs" in done.stderr) == (supported, not supported)


def test_ci_tries_both_ends_of_snakemakes_range():
    (allowed,) = (one for one in map(Requirement, PROJECT["dependencies"]) if one.name == "snakemake")
    ends = {rule.operator: rule.version for rule in allowed.specifier}
    assert f"SNAKEMAKES = '=={ends['>=']}.0' '<{ends['<']}'" in (ROOT / "Makefile").read_text()
    assert f'min_version("{ends[">="]}")' in (ROOT / "Snakefile").read_text()
