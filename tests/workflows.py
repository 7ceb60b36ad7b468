"""Running the real workflow in a temporary folder."""

import atexit
import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

from tests.datasets import ROOT


@dataclass
class Project:
    folder: Path
    snakefile: Path = ROOT / "Snakefile"

    @property
    def snakefile_folder(self):
        return Path(self.snakefile).parent

    def command(self, config, *flags):
        (self.folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(self.snakefile)]
        return [*snakemake, "--configfile", "study.yaml", "--cores", "2", *flags]

    def run(self, config, *flags, succeeds=True):
        command = self.command(config, *flags)
        if "PYTEST_CURRENT_TEST" in os.environ:
            done = _run_warm(command, self.folder)
        else:  # a benchmark counts the start too
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert succeeds in (None, done.returncode == 0), done.stdout + done.stderr
        return done

    def planned(self, config, *flags):
        """How many jobs of each rule a run would start."""
        done = self.run(config, "--dry-run", *flags)
        return Counter(re.findall(r"^(?:local)?rule (\w+):", done.stdout + done.stderr, re.MULTILINE))

    def reasons(self, config, *flags):
        """The reason that a dry run gives for the last job of each rule."""
        done = self.run(config, "--dry-run", *flags)
        return dict(re.findall(r"^rule (\w+):\n(?:    .*\n)*?    reason: (.*)", done.stdout, re.MULTILINE))

    def table(self, name):
        return pd.read_parquet(self.folder / "results" / f"{name}.parquet")


@cache
def _warm_snakemake():
    command = [sys.executable, "-P", Path(__file__).with_name("warm_snakemake.py")]
    without_path = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    server = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=without_path
    )
    atexit.register(server.communicate)
    return server


def _run_warm(command, folder):
    server = _warm_snakemake()
    with TemporaryDirectory() as scratch:
        outputs = [Path(scratch, "stdout"), Path(scratch, "stderr")]
        request = [command[command.index("snakemake") + 1 :], folder, dict(os.environ), outputs]
        print(json.dumps(request, default=str), file=server.stdin, flush=True)
        status = int(server.stdout.readline())
        return subprocess.CompletedProcess(command, status, *(path.read_text() for path in outputs))


def write_playlists(path, seed=0):
    """300 playlists of neighbouring artists, among them some with awkward names."""
    random = np.random.default_rng(seed)
    artists = ["NA", "0104257", "AC/DC, live", "$x_1$", *(f"artist {number}" for number in range(96))]
    rows = [
        (playlist, artists[(centre + step) % len(artists)])
        for playlist, centre in enumerate(random.integers(0, len(artists), 300))
        for step in random.choice(14, 6, replace=False)
    ]
    pd.DataFrame(rows, columns=["playlist", "artist"]).to_csv(path, index=False)


def playlists_entry(path, **keys):
    columns = {"playlist": "playlist", "item": "artist"}
    filters = {"max_length_sigmas": None, "min_items": 2, "degree_filter": False, "fresh": False}
    return {"kind": "playlists", "path": path, "columns": columns, **filters, **keys}


def contents(folder):
    """Every file under the folder, by its relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
