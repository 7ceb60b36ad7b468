"""Every command as a whole process, on synthetic files of a usual size and of ten times that."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from tests.benchmarks.synthetic import (
    planted_network,
    playlist_rows,
    smoothed_vectors,
    write_csv,
    write_edges,
)

USUAL = {
    "users": 5_000,
    "rows": 100_000,
    "items": 2_000,
    "edges": 40_000,
}  # the graph has a node for each item
COMMANDS = [  # in an order in which each finds the files of those before it
    "init log.csv",
    "run",
    "split log.csv parts",
    "embed parts/train.csv items.npz --method graph_filter",
    "evaluate parts/train.csv parts/test.csv items.npz",
    "export parts/train.csv items.npz serve",
    "shrink parts/train.csv parts/test.csv items.npz",
    "diversity log.csv items.npz",
    "score graph.csv nodes.npz",
    "explain graph.csv nodes.npz 7",
    "classify labels.csv nodes.npz --graph graph.csv",
    "check graph.csv nodes.npz retrained.npz",
    "threshold graph.csv nodes.npz --precision 0.5",
]


def every_command():
    _measured(0.1)  # compiles the kernels
    table = pd.concat({"usual": _measured(1), "ten times": _measured(10)}, axis="columns")
    table["growth", "cpu"] = table["ten times", "cpu_seconds"] / table["usual", "cpu_seconds"]
    print(table.round(2).to_string())
    return {f"{command}_growth": growth for command, growth in table["growth", "cpu"].items()}


def _measured(scale):
    with TemporaryDirectory() as folder:
        _write_inputs(Path(folder), **{name: int(size * scale) for name, size in USUAL.items()})
        return pd.DataFrame({words.split()[0]: _process(words, folder) for words in COMMANDS}).T


def _write_inputs(folder, users, rows, items, edges):
    write_csv(playlist_rows(users, rows, items).rename(columns={"playlist": "user"}), folder / "log.csv")
    network = planted_network(items, edges)
    write_edges(network, folder / "graph.csv")
    for seed, name in enumerate(["nodes", "retrained"]):
        vectors = smoothed_vectors(network, seed=seed)
        np.savez(folder / f"{name}.npz", ids=network.ids.astype(str), vectors=vectors)
    write_csv(
        pd.DataFrame({"id": network.ids, "label": vectors[:, :10].argmax(axis=1)}), folder / "labels.csv"
    )


def _process(words, folder):
    """The CPU time of a command with its children, and the peak memory of the largest."""
    command = [Path(sys.executable).with_name("hopscope"), *words.split()]
    with Path(folder, "output.txt").open("w+") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        assert os.waitstatus_to_exitcode(status) in (0, 3, 4), f"{words}\n{output.read()}"
    return {"cpu_seconds": usage.ru_utime + usage.ru_stime, "peak_gb": usage.ru_maxrss / 1e6}
