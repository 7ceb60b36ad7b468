import json

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist

import hopscope
from hopscope.cli.main import main
from hopscope.uses.guarding.threshold import random_sides
from tests.graphs import ring_world
from tests.guarding.shop import ROWS, shop_rows

DENSE, VECTORS = ring_world(400)
PAIRS = ~np.eye(400, dtype=bool)


def distances(vectors, name="cosine"):
    return -vectors @ vectors.T if name == "dot" else cdist(vectors, vectors, name)


def related(relation="direct"):
    return (DENSE + DENSE @ DENSE if relation == "shared" else DENSE) > 0


def refusal(*inputs, **options):
    """The code and the figures of the reason for no threshold."""
    with pytest.warns(UserWarning, match="no threshold"):
        found = hopscope.threshold(*inputs, **options)
    assert found.distance is None
    return found.verdict.decision.codes[0], found.verdict.decision.reasons[0].figures


@pytest.mark.parametrize("distance", ["cosine", "euclidean", "dot"])
@pytest.mark.parametrize(("relation", "asked"), [("direct", 0.6), ("shared", 0.9)])
def test_it_agrees_with_a_dense_count_and_is_nearly_the_largest(distance, relation, asked):
    found = hopscope.threshold(DENSE, 7 * VECTORS, precision=asked, relation=relation, distance=distance)
    apart, truth = distances(7 * VECTORS, distance), related(relation) & PAIRS
    near = (apart <= found.distance) & PAIRS
    assert asked - 0.01 < truth[near].mean() < asked + 0.03
    assert found.precision == pytest.approx(truth[near].mean(), abs=0.02)
    assert found.recall == pytest.approx(near[truth].mean(), abs=0.02)
    assert found.pairs == pytest.approx(near.sum() / 4, rel=0.05)
    assert found.base_rate == pytest.approx(truth[PAIRS].mean())
    assert f"distance of {found.distance:g}" in found.verdict.sentence


def test_node_share_counts_the_items_with_another_that_near():
    vectors = np.hstack([VECTORS, 50 * np.eye(400)[:, :100]])
    found = hopscope.threshold(DENSE, vectors, precision=0.6)
    assert found.node_share == ((distances(vectors) <= found.distance) & PAIRS).any(axis=1).mean() == 0.75


def test_it_says_so_when_no_distance_gets_there():
    with pytest.warns(UserWarning, match="no threshold"):
        found = hopscope.threshold(DENSE, VECTORS, precision=0.95)
    assert (found.distance, found.precision, found.recall) == (None, None, None)
    assert found.verdict.decision.codes[0] == "unreached"


def test_a_few_lucky_pairs_give_no_threshold():
    pairs = np.kron(np.eye(6), [[0, 1], [1, 0]])
    assert refusal(pairs, pairs + np.eye(12))[0] == "unreached"


def test_a_distance_that_fails_on_the_held_out_pairs_is_withheld():
    sides = random_sides(400, seed=0)  # only the pairs that the fit sees stay linked
    code, tried = refusal(DENSE * (sides[:, None] == sides), VECTORS, precision=0.5)
    assert (code, tried["precision"]) == ("unverified", 0)


@pytest.mark.parametrize("distance", ["cosine", "euclidean"])
def test_pairs_at_equal_distances_are_never_split(distance):
    cliques = np.kron(np.eye(10), np.ones((20, 20))) - np.eye(200)
    vectors = np.repeat(np.random.default_rng(0).standard_normal((10, 30)), 20, axis=0)
    found = hopscope.threshold(cliques, vectors, precision=0.99, distance=distance)
    assert (found.precision, found.recall) == (1, 1)
    assert 0 < found.distance < 0.1


def test_it_holds_for_the_vectors_that_the_graph_lacks():
    vectors = pd.DataFrame(np.vstack([VECTORS, VECTORS[::8] + 0.01]), index=[*range(400), *range(1000, 1050)])
    truth, pairs = np.pad(related("shared"), (0, 50)), ~np.eye(450, dtype=bool)

    def precision(**options):
        found = hopscope.threshold(DENSE, vectors, precision=0.75, relation="shared", **options)
        return found, truth[(distances(vectors.to_numpy()) <= found.distance) & pairs].mean()

    found, reached = precision()
    assert reached >= 0.75
    assert (found.items, found.outside_graph) == (450, 50)
    with pytest.warns(UserWarning, match="50 item"):
        found, reached = precision(graph_only=True)
    assert reached < 0.65


def test_nodes_without_a_vector_cost_recall():
    vectors = pd.DataFrame(VECTORS).iloc[200:]
    with pytest.raises(hopscope.InputError, match="allow_missing"):
        hopscope.threshold(DENSE, vectors)
    with pytest.warns(UserWarning, match="200 node"):
        found = hopscope.threshold(DENSE, vectors, precision=0.6, allow_missing=True)
    assert 0.4 < found.recall < 0.5
    assert (found.items, found.node_share) == (200, 1)


def test_sampled_targets_do_not_overstate_clustered_pairs():
    """Most of the tight clusters are cliques and the rest are rings, so a few targets can mislead."""
    blocks = [np.ones((20, 20)) if i % 4 else np.roll(np.eye(20), 1, 0) for i in range(40)]
    graph = block_diag(*blocks) * (1 - np.eye(800))
    random = np.random.default_rng(0)
    vectors = np.repeat(random.standard_normal((40, 30)), 20, axis=0) + 0.01 * random.standard_normal(
        (800, 30)
    )
    graph, apart = graph + graph.T, distances(vectors) + 9 * np.eye(800)
    with pytest.warns(UserWarning, match="no threshold"):  # whole clusters have a precision of 0.78
        found = [hopscope.threshold(graph, vectors, precision=0.82, targets=100, seed=s) for s in range(10)]
    assert all((graph > 0)[apart <= one.distance].mean() > 0.79 for one in found if one.distance)


@pytest.mark.parametrize("options", [{"precision": 90}, {"precision": 1}, {"relation": "higher"}])
def test_bad_options_are_named(options):
    with pytest.raises(hopscope.InputError, match=next(iter(options))):
        hopscope.threshold(DENSE, VECTORS, **options)


def test_the_command_gives_the_same_record(tmp_path, capsys):
    pd.DataFrame(np.argwhere(np.triu(DENSE)), columns=["source", "target"]).to_csv(
        tmp_path / "g.csv", index=False
    )
    np.save(tmp_path / "v.npy", VECTORS)
    words = ["threshold", str(tmp_path / "g.csv"), str(tmp_path / "v.npy"), "--format", "json"]
    assert main([*words, "--precision", "0.6"]) == 0
    (record,) = json.loads(capsys.readouterr().out)
    assert (
        record
        == hopscope.threshold(pd.read_csv(tmp_path / "g.csv"), VECTORS, precision=0.6).table.iloc[0].to_dict()
    )
    assert main([*words, "--precision", "0.99"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)[0]["distance"] is None
    assert "no threshold" in printed.err


def test_with_fresh_baskets_a_threshold_holds_on_a_third_part():
    own, fresh, third = (ROWS[ROWS.index // 12 % 3 == part] for part in range(3))
    network, later = (hopscope.network(rows, degree_filter=False) for rows in (own, third))
    vectors = pd.DataFrame(network.adjacency.toarray() + np.eye(len(network.ids)), network.ids)
    linked = pd.DataFrame(later.adjacency.toarray() > 0, later.ids, later.ids)
    linked = linked.reindex(index=network.ids, columns=network.ids, fill_value=False).to_numpy()

    def reached(found):
        return linked[np.triu(distances(vectors) <= found.distance, 1)].mean()

    as_truth = hopscope.threshold(network.adjacency, vectors.to_numpy(), precision=0.6)
    assert reached(as_truth) < 0.55
    assert reached(hopscope.threshold(own, vectors, baskets=True, fresh=fresh, precision=0.4)) > 0.35
    with pytest.raises(hopscope.InputError, match="never saw"):
        hopscope.threshold(own, vectors, baskets=True, fresh=own)


def test_items_dealt_at_random_get_no_threshold(tmp_path, capsys):
    dealt = ROWS.assign(film=np.random.default_rng(0).permutation(ROWS["film"].tolist()))
    network = hopscope.network(dealt, degree_filter=False)
    vectors = pd.DataFrame(network.adjacency.toarray() + 3 * np.eye(len(network.ids)), network.ids)
    assert hopscope.threshold(network.adjacency, vectors.to_numpy(), precision=0.5).distance
    assert refusal(network, vectors, precision=0.5)[0] == "low_replicability"
    for name, rows in (("own", dealt[:5400]), ("fresh", dealt[5400:])):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    vectors.add_prefix("x").to_csv(tmp_path / "v.csv", index_label="id")
    line = (
        f"threshold --baskets {tmp_path}/own.csv {tmp_path}/v.csv --fresh {tmp_path}/fresh.csv --format json"
    )
    assert main(line.split()) == 0
    assert json.loads(capsys.readouterr().out)[0]["distance"] is None


def test_replicable_baskets_get_a_threshold_that_holds_on_others():
    rows = shop_rows(users=3000, items=100)
    own, later = (hopscope.network(rows[rows.index // 12 % 2 == part]) for part in range(2))
    vectors = pd.DataFrame(own.adjacency.toarray(), own.ids)
    found = hopscope.threshold(own, vectors, precision=0.8)
    assert found.verdict.decision.codes[0] == "own_baskets"
    both = vectors.index.intersection(later.ids)
    linked = pd.DataFrame(later.adjacency.toarray() > 0, later.ids, later.ids).loc[both, both].to_numpy()
    assert linked[np.triu(distances(vectors.loc[both]) <= found.distance, 1)].mean() > 0.8
