"""Link prediction: direction, ROC-AUC, and the baselines that count shared neighbours."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import hopscope
from hopscope.cli.main import main
from hopscope.measures.retrieval import links

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

GRAPH = nx.convert_node_labels_to_integers(nx.Graph(nx.les_miserables_graph().edges))
TRAIN, TEST, _ = hopscope.split(GRAPH, graph=True)
SEEN = nx.Graph(TRAIN[["source", "target"]].astype(int).values.tolist())
VECTORS = np.linalg.eigh(nx.to_numpy_array(SEEN, range(len(GRAPH))))[1][:, -8:]

# Each node points to nodes of the next of five groups, and some point to many more than others.
GROUPS = np.arange(150) % 5
ODDS = ((GROUPS[:, None] + 1) % 5 == GROUPS) * np.linspace(0.05, 0.7, 150)[:, None]
ARCS = pd.DataFrame(
    np.argwhere(np.random.default_rng(0).random(ODDS.shape) < ODDS), columns=["source", "target"]
)
TARGETS, SOURCES = np.eye(5)[GROUPS], np.eye(5)[(GROUPS + 1) % 5] * ODDS.max(axis=1, keepdims=True)


def auc_of(score, held_out, absent):
    return roc_auc_score(
        [1] * len(held_out) + [0] * len(absent), [score(*pair) for pair in [*held_out, *absent]]
    )


def by_networkx(index):
    return lambda one, other: round(next(index(SEEN, [(one, other)]))[2], 9)


SCORES = {
    "popularity": by_networkx(nx.preferential_attachment),
    "adamic_adar": by_networkx(nx.adamic_adar_index),
    "resource_allocation": by_networkx(nx.resource_allocation_index),
    "dot": lambda one, other: VECTORS[one] @ VECTORS[other],
    "euclidean": lambda one, other: -np.linalg.norm(VECTORS[one] - VECTORS[other]),
}


@pytest.mark.parametrize(("sampled", "error"), [(4_000_000, 0.001), (3000, 0.01)])
def test_roc_auc_is_against_all_non_edges(monkeypatch, sampled, error):
    monkeypatch.setattr(links, "_NON_EDGES", sampled)
    table = hopscope.evaluate(TRAIN, TEST, {"m": VECTORS}, graph=True, distance=["dot", "euclidean"]).table
    held_out, absent = TEST[["source", "target"]].astype(int).values.tolist(), list(nx.non_edges(GRAPH))
    found = table.groupby(table["distance"].fillna(table["model"]))["roc_auc"].first().to_dict()
    expected = {name: auc_of(score, held_out, absent) for name, score in SCORES.items()}
    assert found == pytest.approx(expected, abs=error)


def served(train, test, **options):
    result = hopscope.evaluate(
        train, test, {"m": TARGETS}, users={"m": SOURCES}, graph=True, prior=0, **options
    )
    return result.table.set_index(result.table["query"].fillna(result.table["model"]))


def test_source_and_target_vectors_find_arcs_and_not_their_reverses():
    train, test, _ = hopscope.split(ARCS, graph=True, directed=True)
    assert len(train) + len(test) == len(ARCS)
    rows = served(train, test)
    assert min(rows.loc[["user", "mean", "ease"], "ndcg"]) > 0.3 > 10 * rows.loc["node", "ndcg"]
    absent = set(nx.non_edges(nx.DiGraph(ARCS.values.tolist())))
    expected = auc_of(
        lambda one, other: SOURCES[one] @ TARGETS[other], test.values[:, :2].astype(int), absent
    )
    assert rows.loc["user", "roc_auc"] == pytest.approx(expected, abs=0.001)
    reversed_arcs = test.rename(columns={"source": "target", "target": "source"})
    assert served(train, reversed_arcs, baselines={}).loc["user", "ndcg"] < 0.02


def test_a_graph_that_says_it_is_directed_keeps_its_direction():
    declared = nx.DiGraph([*ARCS.values.tolist(), *ARCS.values[:300, ::-1].tolist()])
    for directed, shared_pairs in ((None, True), (False, False)):
        parts = hopscope.split(declared, graph=True, directed=directed)
        pairs = [set(map(frozenset, part.values[:, :2])) for part in parts[:2]]
        assert bool(pairs[0] & pairs[1]) == shared_pairs == parts.keywords["directed"]


def test_a_list_that_only_seems_directed_is_refused_until_that_is_settled(tmp_path, monkeypatch, capsys):
    def command(line, code=0):
        assert main(line.split()) == code
        return "".join(capsys.readouterr()[::-1])

    monkeypatch.chdir(tmp_path)
    ARCS.to_csv("arcs.csv", index=False)
    assert "--directed" in command("split arcs.csv parts --graph", code=1)
    for flag in ("--directed", "--no-directed"):
        advice = command(f"split arcs.csv parts{flag} --graph {flag}").splitlines()[-1]
        advice = advice.removeprefix("hopscope ").replace("VECTORS", "--format csv")
        assert ("item_knn" in command(advice)) == (flag == "--directed")
        assert "--directed" in command(advice.removesuffix(flag), code=1)


def test_what_can_only_be_a_graph_needs_no_keyword():
    train, test, _ = hopscope.split(nx.from_pandas_edgelist(ARCS, create_using=nx.DiGraph))
    model = hopscope.embed(train, "svd", dimensions=5)
    assert model.users is not None
    found, told = (hopscope.evaluate(train, test, {"m": model}, baselines={}, graph=g) for g in (False, True))
    pd.testing.assert_frame_equal(found.table, told.table)
    assert "--graph --directed`" in found.verdict.next_step
    offered = hopscope.export(TRAIN, VECTORS).top(5).iloc[:, :2].to_numpy()
    assert not any(one == other or SEEN.has_edge(int(one), int(other)) for one, other in offered)


def test_a_pair_of_target_and_source_vectors_is_not_taken_for_two_seeds():
    train, test, _ = hopscope.split(ARCS, directed=True)
    with pytest.raises(hopscope.InputError, match="`users`"):
        hopscope.evaluate(train, test, {"m": (TARGETS, SOURCES)})


def test_an_undirected_graph_cannot_be_given_a_direction():
    with pytest.raises(hopscope.InputError, match="no direction"):
        hopscope.split(GRAPH, graph=True, directed=True)


def test_on_gnutella_directed_svd_beats_the_undirected(shared):
    train, test, _ = hopscope.split(
        shared / "data/formats/p2p-Gnutella08.edgelist", graph=True, directed=True
    )
    models = {
        name: hopscope.embed(train, "svd", graph=True, directed=name == "directed", dimensions=16)
        for name in ("directed", "undirected")
    }
    table = hopscope.evaluate(train, test, models, graph=True, prior=0, baselines={}).table
    source_and_target = table.query("model == 'directed' and query == 'user'").iloc[0]
    assert source_and_target["ndcg_low"] > table.query("model == 'undirected'")["ndcg_high"].max()
