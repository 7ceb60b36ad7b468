"""The workflow, the commands and Python give the same tables and verdicts from the same files."""

import io
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.comparison.verdicts import verdict_table
from hopscope.io.store.files import load_table
from hopscope.uses.store import load_outcomes
from tests.datasets import ROOT
from tests.workflows import Project

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LACKING = {"whole": [], "first": [3, 4], "second": [50, 51]}  # the items that each model has no vector for
FILES = [f"{name}.csv" for name in LACKING]
SHOP = {
    "kind": "baskets",
    "path": "train.csv",
    "columns": {"basket": "customer", "item": "product"},
    "holdout": {"path": "test.csv", "k": 5, "baselines": {"popularity": {}}},
    "diversity": {"by": "customers.csv", "adjust": "mainstream"},
    "lengths": {"power": 2},
}
CONFIG = {
    "bootstrap": 50,
    "datasets": {"shop": SHOP, "broken": {"kind": "edges", "path": "edges.csv"}},
    "models": {
        name: {
            "method": "file",
            "path": path,
            "train_path": path,
            "allow_missing": True,
            "datasets": ["shop"],
        }
        for name, path in zip(LACKING, FILES, strict=True)
    }
    | {"svd": {"method": "svd", "dimensions": 2, "datasets": ["broken"]}},
}
TOY_USE = {
    "__init__.py": """
from hopscope.core.settings import Settings
from hopscope.uses.base import Stage, Use

class LengthSettings(Settings):
    power: int = 1

class Lengths(Use):
    name = key = "lengths"
    title = "Having long vectors"
    settings = LengthSettings
    measuring = Stage(parts=("length",))
    tables = {"table": "lengths"}

USE = Lengths()
""",
    "steps.py": """
import pandas as pd
from hopscope.comparison.decision import Standing, decide
from hopscope.comparison.verdicts import Verdict
from hopscope.report.sections import Section
from hopscope.uses.values import Outcome

def measure(data, candidate, settings):
    return {"length": pd.DataFrame({"length": [(abs(candidate.items.values) ** settings.power).sum()]})}

def compare(data, prepared, measured, settings):
    table = pd.concat([parts["length"].assign(model=key.model) for key, parts in measured.items()])
    rows = [Standing(row.model, row.length, row.length, row.length) for row in table.itertuples()]
    decision = decide("Length", rows, margin=lambda one, other: 0)
    return Outcome({"table": table}, Verdict("lengths", decision, f"The longest is {decision.pick.model}."))

def sections(outcome):
    return [Section("Lengths", [f"{len(outcome.tables['table'])} models were weighed."])]
""",
}
TOY_IN_PYTHON = """
from hopscope.io.provenance import provenance
from hopscope.io.vectors.readers import read_vectors
from hopscope.uses.lengths import USE, LengthSettings
from hopscope.uses.page import render_outcome
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key

candidates = [Candidate(Key(name), read_vectors(f"{name}.csv")) for name in ("first", "second", "whole")]
outcome = run(USE, Dataset(), candidates, LengthSettings(power=2))
outcome.tables["table"].to_parquet("toy.parquet")
print(render_outcome(outcome, provenance([])))
"""


def write_shop(folder):
    """Customers of neighbouring products, some of wider taste than others, with a count of plays."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        [
            (f"c{customer}", f"p{(centre + step) % 90}", random.integers(1, 9))
            for customer, centre in enumerate(random.integers(0, 90, 240))
            for step in random.choice(12 + 14 * (customer % 2), 9, replace=False)
        ],
        columns=["customer", "product", "plays"],
    )
    held_out = rows.index % 9 == 0
    rows[~held_out].to_csv(folder / "train.csv", index=False)
    rows[held_out].to_csv(folder / "test.csv", index=False)
    customers = {"customer": rows["customer"].unique(), "taste": ["narrow", "wide"] * 120}
    pd.DataFrame(customers).to_csv(folder / "customers.csv", index=False)
    angles = np.arange(90) * np.pi / 45
    for number, (name, lacking) in enumerate(LACKING.items()):
        points = np.c_[np.cos(angles), np.sin(angles)] + random.normal(0, 0.05 + 0.1 * number, (90, 2))
        vectors = pd.DataFrame(points, pd.Index([f"p{item}" for item in range(90)], name="id"), ["x", "y"])
        vectors.drop([f"p{item}" for item in lacking]).to_csv(folder / f"{name}.csv")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A run of a copy of the code that has a toy use. Its second dataset fails at first."""
    code, folder = tmp_path_factory.mktemp("code"), tmp_path_factory.mktemp("one way")
    for name in ("workflow", "scripts", "envs", "profiles"):
        shutil.copytree(ROOT / name, code / name)
    uses = code / "workflow/hopscope/uses"
    (uses / "lengths").mkdir()
    for name, text in TOY_USE.items():
        (uses / "lengths" / name).write_text(text)
    registry = (uses / "registry.py").read_text()
    (uses / "registry.py").write_text(registry.replace("\n]", '\n    "hopscope.uses.lengths",\n]'))
    write_shop(folder)
    (folder / "edges.csv").write_text("source,target,weight\na,b,-1\n")
    finished = Project(folder, shutil.copy(ROOT / "Snakefile", code))
    finished.after_failure = finished.run(CONFIG, succeeds=False).stdout
    finished.verdicts_after_failure = finished.table("verdicts").set_index(["dataset", "use"])
    (folder / "edges.csv").write_text("source,target\na,b\nb,c\nc,d\nd,a\nd,e\n")
    finished.run(CONFIG)
    return finished


@pytest.fixture
def inputs(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    vectors = {name: pd.read_csv(f"{name}.csv", index_col=0) for name in sorted(LACKING)}
    return pd.read_csv("train.csv"), vectors


def assert_alike(project, capsys, use, stem, words, result, table):
    """The command's and Python's `table` and verdict are those that the workflow stored."""
    assert main([*words, "--format", "csv", "--verbose"]) == 0
    printed, stored = capsys.readouterr(), load_outcomes(project.folder / "results")["shop"][use]
    expected = load_table(project.folder / f"results/{stem}.parquet").query("dataset == 'shop'")
    borrowed = ["ndcg", "recall"] if use == "reading" else []  # from the run's `holdout`
    numbers = expected.select_dtypes("number").columns.drop(borrowed)
    assert len(numbers) > 3
    for found in (table, pd.read_csv(io.StringIO(printed.out))):
        assert list(found["model"]) == list(expected["model"])
        np.testing.assert_allclose(found[numbers].astype(float), expected[numbers].astype(float), atol=1e-6)
    assert verdict_table([result.verdict]).equals(verdict_table([stored.verdict]))
    assert "".join(stored.verdict.answer.split()) in "".join(printed.err.split())
    assert "".join(stored.verdict.coverage.split()) in "".join(printed.err.split())
    on_vectors = [note for note in stored.notes if "no vector" in note]
    assert any("'p51'" in note for note in on_vectors)  # of those that lack one, only it is a node
    assert set(on_vectors) <= set(result.notes)
    assert all(f"note: {note}" in printed.err for note in on_vectors)


def test_reading(project, inputs, capsys):
    rows, vectors = inputs
    result = hopscope.compare(hopscope.network(rows), vectors, allow_missing=True, bootstrap=50)
    words = ["score", "--baskets", "train.csv", *sorted(FILES), "--allow-missing", "--bootstrap", "50"]
    assert_alike(project, capsys, "reading", "scores", words, result, result.table)


def test_recommending(project, inputs, capsys):
    rows, vectors = inputs
    result = hopscope.evaluate(rows, pd.read_csv("test.csv"), vectors, k=5, baselines={"popularity": {}})
    words = ["evaluate", "train.csv", "test.csv", *sorted(FILES), "--k", "5", "--baseline", "popularity"]
    assert_alike(project, capsys, "recommending", "retrieval", words, result, result.table)


@pytest.mark.parametrize(("name", "stem"), [("trust", "diversity_trust"), ("effects", "diversity_effects")])
def test_diversity(project, inputs, capsys, name, stem):
    rows, vectors = inputs
    result = hopscope.diversity(rows, vectors, by=pd.read_csv("customers.csv"), adjust="mainstream")
    words = ["diversity", "train.csv", *sorted(FILES), "--by", "customers.csv", "--adjust", "mainstream"]
    words += ["--table", name]
    assert_alike(project, capsys, "diversity", stem, words, result, getattr(result, name))


def test_a_use_is_one_folder_and_one_line(project):
    library = {"PYTHONPATH": str(project.snakefile_folder / "workflow")}
    page = subprocess.check_output(
        [sys.executable, "-c", TOY_IN_PYTHON], cwd=project.folder, env=library, text=True
    )
    table = project.table("lengths")
    np.testing.assert_allclose(table["length"], pd.read_parquet(project.folder / "toy.parquet")["length"])
    (verdict,) = project.table("verdicts").query("use == 'lengths'").itertuples()
    assert verdict.model == table.loc[table["length"].idxmax(), "model"]
    for html in (page, (project.folder / "results/report.html").read_text()):
        assert all(text in html for text in ("Having long vectors", verdict.answer, "3 models were weighed."))


def test_switching_uses_on_and_off_trains_nothing(project):
    off = {key: value for key, value in SHOP.items() if key not in ("holdout", "diversity", "lengths")}
    on = CONFIG["datasets"]["broken"] | {"lengths": True}
    planned = project.planned(CONFIG | {"datasets": {"shop": off, "broken": on}})
    assert (planned["embed"], planned["score"], planned["measure_lengths"]) == (0, 0, 1)


def test_a_failed_dataset_does_not_cost_the_others_their_verdicts(project):
    early, final = project.verdicts_after_failure, project.table("verdicts").set_index(["dataset", "use"])
    assert list(early.loc["shop", "sentence"]) == list(final.loc["shop", "sentence"])
    assert "a job of this dataset failed" in early.loc[("broken", "reading"), "answer"]
    assert "failed" not in final.loc[("broken", "reading"), "answer"]
    assert re.search(
        rf"shop +Having long vectors +{final.loc[('shop', 'lengths'), 'model']} ", project.after_failure
    )
