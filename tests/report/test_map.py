import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.io.provenance import Provenance
from hopscope.uses.page import render_outcome
from hopscope.uses.reading import map_nodes as maps
from tests import reference
from tests.graphs import ring_world

GRAPH, VECTORS = ring_world()
NOISE = np.random.default_rng(0).normal(size=VECTORS.shape)


def map_of(html):
    return json.loads(re.search(r'(?s)class="map".*?application/json">(.*?)</script>', html)[1])


def test_the_map_is_of_the_leader_and_each_list_is_the_dense_one(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "hopscope.uses.reading.maps.lay_out", lambda *given: calls.append(1) or maps.lay_out(*given)
    )
    embeddings = {"a_noise": NOISE, "flat": np.ones_like(NOISE), "ring": VECTORS}
    result = hopscope.compare(GRAPH, embeddings, bootstrap=20)
    assert all(map(len, (result.verdicts, result.decoder, result.attraction)))
    assert not calls
    places = (
        result.nodes.query("model == 'a_noise'").set_index("id").loc[list(map(str, range(80))), ["x", "y"]]
    )
    assert (len(result.nodes), len(calls)) == (160, 1)
    on_plane = reference.distances(places.to_numpy(), "euclidean")
    assert on_plane[GRAPH > 0].mean() < on_plane.mean() / 2
    nearest = result._outcome.tables["nearest"]
    assert nearest.groupby("model")["laid_out"].all().to_dict() == {"a_noise": False, "ring": True}
    relations = np.select([GRAPH > 0, GRAPH @ GRAPH > 0], ["direct", "shared"], "neither")
    for row in nearest.itertuples():
        node, near = int(row.id), row.nearest_ids.astype(int)
        distances = np.delete(dense := reference.distances(embeddings[row.model], "cosine")[node], node)
        assert dense[near] == pytest.approx(np.sort(distances)[:10], abs=1e-5)
        assert [re.sub("higher|unrelated", "neither", one) for one in row.relations] == list(
            relations[node, near]
        )


def test_a_sample_keeps_the_best_connected_and_lists_nodes_beyond_itself(monkeypatch):
    monkeypatch.setattr(maps, "MAP_NODES", 12)
    monkeypatch.setattr(maps, "BEST_CONNECTED", 4)
    result = hopscope.compare(GRAPH, {"noise": NOISE, "ring": VECTORS}, bootstrap=0, permutations=0)
    nodes, nearest = result.nodes.query("model == 'ring'"), result._outcome.tables["nearest"]
    shown = nodes.dropna(subset="x")
    assert len(shown) == 12
    assert list(shown["degree"].nlargest(4)) == list(nodes["degree"].nlargest(4))
    assert all(set(ids) == set(shown["id"]) for _, ids in nearest.groupby("model")["id"])
    assert len(set(np.concatenate(list(nearest["nearest_ids"])))) > 12


@pytest.mark.parametrize("vectors", [[[1.0]], [[1.0], [2.0]], [[1.0], [2.0], [3.0]], [[0.0, 0.0]] * 5])
def test_vectors_without_two_directions_are_laid_out_all_the_same(vectors):
    places = maps.lay_out(np.array(vectors, np.float32), "dot")
    assert places.shape == (len(vectors), 2)
    assert (abs(places - 0.5) < 0.501).all()


def test_the_page_of_a_million_nodes_stays_under_5_mb(reading):
    """A million nodes have 2,000 targets, and nearly every neighbour is another long name."""
    random, tables = np.random.default_rng(0), reading.tables
    ids = np.array([f"spotify:track:{number:022d}" for number in range(2000)], object)
    each = tables["nearest"].drop_duplicates(["model", "distance"])[["model", "distance", "laid_out"]]
    rows = each.merge(pd.DataFrame({"id": ids}), how="cross")
    near = list(random.integers(0, 10**6, (len(rows), 10)).astype(str).astype(object))
    titles = [one + " Концерт для фортепиано с оркестром, live and remastered" for one in near]
    nearest = rows.assign(nearest_ids=near, nearest_names=titles, relations=[["direct"] * 10] * len(rows))
    nodes = tables["nodes"].sample(len(rows), replace=True, random_state=0).reset_index(drop=True)
    nodes = nodes.assign(**rows[["model", "distance", "id"]], name=rows["id"])
    large = {"nearest": nearest, "nodes": nodes, "scores": tables["scores"].assign(nodes=10**6)}
    html = render_outcome(replace(reading, tables={**tables, **large}), Provenance("", {}, {}))
    shown = map_of(html)
    assert len(html.encode()) < 5_000_000
    assert (shown["size"], len(shown["x"]) > 1000) == (10**6, True)
    first = nearest[nearest["id"] == shown["names"][0]].iloc[0]
    listed = [shown["names"][node] for node in shown["embeddings"][0]["nearest"][0]]
    assert listed == list(first["nearest_names"][:5])
