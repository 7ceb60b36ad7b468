"""A measure of the user's own, named in the config."""

import sys

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.config.parsing import parse_config
from hopscope.measures.own import OwnMeasure
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from tests.graphs import ring_world
from tests.workflows import Project

MODULE = """
def width(adjacency, vectors, distance, scale=1):
    assert adjacency.shape[0] == len(vectors) and distance == "cosine"
    return scale * vectors.shape[1]

def broken(adjacency, vectors, ids, answer=None):
    return 1 / answer if answer == 0 else answer
"""
CONFIG = {
    "permutations": 0,
    "bootstrap": 0,
    "datasets": {"ring": {"kind": "edges", "path": "ring.csv"}},
    "models": {"svd": {"method": "svd", "grid": {"dimensions": [2, 8]}}},
    "measures": {"width": {"function": "my_measures:width", "scale": 10, "higher_is_better": False}},
    "select_by": "width",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    graph = np.triu(ring_world(40)[0])
    pd.DataFrame(np.argwhere(graph), columns=["source", "target"]).to_csv(tmp_path / "ring.csv", index=False)
    (tmp_path / "my_measures.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("my_measures", None)


def test_it_selects_the_grid_point_shows_in_the_tables_and_is_rescored_when_edited(folder):
    project = Project(folder)
    project.run(CONFIG, "--until", "tables")
    assert project.table("summary")[["point", "own_width"]].to_numpy().tolist() == [["dimensions=2", 20]] * 3
    assert sorted(set(project.table("scores")["own_width"])) == [20, 80]
    tables = {name: (folder / "results" / "tables" / f"{name}.md").read_text() for name in ("table2", "grid")}
    assert all("width" in text and " 20" in text for text in tables.values())
    assert "score" not in project.planned(CONFIG)
    (folder / "my_measures.py").write_text(MODULE.replace("scale *", "-scale *"))
    planned = project.planned(CONFIG)
    assert (planned["score"], planned["embed"], planned["classes"]) == (2, 0, 0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"measures": {"I": {"function": "my_measures:width"}}}, "'I' cannot name a measure"),
        ({"measures": {"width": {"function": "my_measures:width", "k": 1}}}, "measures.width.* cannot take"),
        ({"measures": {"width": {"function": "my_measures:width", "depends_on": ["x"]}}}, "no file matches"),
        ({"measures": {"width": "my_measures:width"}}, "measures.width"),
        ({"select_by": "widht"}, "select_by.*width"),
    ],
)
def test_a_wrong_entry_is_refused_before_any_job(folder, changes, message):
    with pytest.raises(hopscope.InputError, match=message):
        parse_config(CONFIG | changes)


@pytest.mark.parametrize(
    ("answer", "message"), [("high", "returned a value of type str"), (0, "ZeroDivision")]
)
def test_a_function_that_gives_no_number_is_named(folder, answer, message):
    graph, vectors = ring_world(40)
    _, subject = score_vectors(hopscope.proximities(graph), vectors, "cosine", ScoreSettings(permutations=0))
    with pytest.raises(hopscope.InputError, match=f"my_measures:broken .*{message}"):
        OwnMeasure(function="my_measures:broken", answer=answer).of(subject)
