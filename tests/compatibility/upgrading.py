"""Running a stored folder's config as its release meant it."""

import shutil
from contextlib import chdir

import yaml
from snakemake.utils import update_config

from hopscope.config.parsing import parse_config
from hopscope.io.store.old_defaults import missing_lines
from tests.workflows import Project

TRAINING = {"interactions", "split", "baskets", "network", "walks", "embed"}


def old_project(folder, tmp_path):
    """A copy of the folder, and its config with the old defaults."""
    project = Project(shutil.copytree(folder, tmp_path / "copy"))
    config = yaml.safe_load((folder / "config.yaml").read_text())
    with chdir(project.folder):
        update_config(config, missing_lines(parse_config(config)))
    return project, config
