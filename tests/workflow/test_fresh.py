"""Fresh merit in the workflow, where a half passes through the same rules as any dataset."""

import json

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.halves import halves
from tests.shops import dealt_at_random, shop
from tests.workflows import Project

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROWS = shop(700, 200)
ANGLES = np.arange(200) * np.pi / 100
LOADING = (
    "import pandas as pd\n\ndef embed(adjacency):\n    return pd.read_csv('ring.csv', dtype={'id': str})\n"
)
CONFIG = {
    "datasets": {name: {"kind": "baskets", "path": f"{name}.csv"} for name in ("real", "noise", "few")},
    "models": {
        "svd": {"method": "svd", "dimensions": 16},
        "wide": {"method": "svd", "dimensions": len(hopscope.network(ROWS).ids), "datasets": ["real"]},
        "file": {"method": "file", "path": "ring.csv", "datasets": ["real"]},
        "loaded": {"method": "python", "function": "loading:embed", "datasets": ["real"]},
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    for name, rows in {"real": ROWS, "noise": dealt_at_random(ROWS), "few": shop(45, 60)}.items():
        rows.to_csv(folder / f"{name}.csv", index=False)
    pd.DataFrame({"x": np.cos(ANGLES), "y": np.sin(ANGLES)}).rename_axis("id").to_csv(folder / "ring.csv")
    (folder / "loading.py").write_text(LOADING)
    Project(folder).run(CONFIG, "--until", "summarise")
    return Project(folder)


def codes(project, dataset):
    (reasons,) = project.table("verdicts").query("use == 'reading' and dataset == @dataset")["reasons"]
    return {reason["code"]: reason["figures"] for reason in json.loads(reasons)}


def test_fresh_merit_is_the_merit_on_one_half_of_a_model_from_the_other(project):
    first, second = (hopscope.network(half.rows) for half in halves(group_rows(ROWS, Funnel())))
    stored = np.load(project.folder / "results/embeddings/real+half/svd/dimensions=16/seed=0.npz")
    assert list(stored["ids"]) == list(first.ids)
    expected = hopscope.score(second, stored["vectors"], ids=first.ids, allow_missing=True).table["merit"]
    found = project.table("summary").query("dataset == 'real' and model == 'svd'")
    np.testing.assert_allclose(found["merit_fresh"], expected, atol=1e-6)
    replicability = project.table("networks").query("dataset == 'real'")["replicability"]
    assert list(replicability) == [hopscope.network(ROWS).replicability] * 3


def test_only_models_that_were_trained_on_a_half_compete(project):
    standings = project.table("standings").query("dataset == 'real'")
    assert set(standings["measure"]) == {"Fresh merit"}
    assert set(standings.query("lead != ''")["model"]) == {"svd", "wide"}
    assert sorted(codes(project, "real")["not_fresh"]["models"]) == ["file", "loaded"]


def test_noise_gets_no_winner_and_too_few_baskets_go_by_their_own_network(project):
    picks = project.table("verdicts").query("use == 'reading'").set_index("dataset")["model"]
    assert (pd.isna(picks["noise"]), "not_replicable" in codes(project, "noise")) == (True, True)
    assert "too_few_to_halve" in codes(project, "few")
    assert project.table("summary").query("dataset == 'few'")["merit_fresh"].isna().all()


def test_switching_it_off_trains_nothing(project):
    datasets = CONFIG["datasets"] | {"real": CONFIG["datasets"]["real"] | {"fresh": False}}
    planned = project.planned(CONFIG | {"datasets": datasets}, "--until", "summarise")
    assert (planned["embed"], planned["score"]) == (0, 4)
