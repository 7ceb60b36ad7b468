import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hopscope.config.datasets import KINDS
from hopscope.core.errors import InputError
from hopscope.core.validation import validated
from hopscope.data.edge_splits import own_edge_split, split_edges
from hopscope.data.funnel import Funnel
from hopscope.data.holdout import Holdout
from hopscope.data.splits import own_split, split_baskets, unseen_baskets_split
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.whole import as_whole_edges
from hopscope.io.split_tables import split_listed_edges
from hopscope.pipeline import holdouts
from hopscope.pipeline.inputs import read_interactions
from tests.recommending.dense import contents, rows, tastes
from tests.rows import as_interactions


def dated(*triples):
    table = pd.DataFrame(triples, columns=["basket", "item", "time"])
    return as_interactions(table.assign(time=table["time"] + 1e9), "rows", {"time": "time"})


def edges_of(network):
    return {
        (network.ids[i], network.ids[j]): weight
        for (i, j), weight in network.adjacency.todok().items()
        if i < j
    }


def test_a_random_split_wants_half_of_the_distinct_items_of_some_baskets():
    table = tastes(100)[0]
    data = as_interactions(pd.concat([table, table.iloc[::3]]), "rows")
    split, whole = split_baskets(data, Holdout(share=0.3)), contents(data)
    train, wanted = contents(split.train), contents(split.wanted)
    assert len(wanted) == 30
    assert contents(split.given) == {key: train[key] for key in wanted}
    assert train == {key: items - wanted.get(key, set()) for key, items in whole.items()}
    assert all(len(items) == len(whole[key]) // 2 for key, items in wanted.items())
    assert set(split.train.ids("item")) == set().union(*train.values())


def test_a_random_split_follows_its_seed_and_not_the_order_of_the_rows():
    table = tastes(50)[0]
    first, shuffled, other = (
        contents(split_baskets(as_interactions(part, "rows"), Holdout(seed=seed)).wanted)
        for part, seed in ((table, 0), (table.sample(frac=1, random_state=0), 0), (table, 1))
    )
    assert first == shuffled != other


def test_a_split_by_time_has_one_cut_off_for_everyone():
    early = [("old", "a", 1), ("old", "b", 2), ("spans", "a", 3), ("repeats", "a", 4)]
    late = [("spans", "a", 5), ("spans", "c", 6), ("repeats", "a", 7), ("alone", "a", 8)]
    new = [("new", "b", 12), ("new", "d", 9), ("new", "a", 11), ("new", "d", 13)]
    split = split_baskets(dated(*new, *late, *early), Holdout(by="time", share=2 / 3))
    assert contents(split.train) == {"old": {"a", "b"}, "spans": {"a"}, "repeats": {"a"}}
    assert contents(split.given) == {"spans": {"a"}, "new": {"d", "a"}}
    assert contents(split.wanted) == {"spans": {"c"}, "new": {"b"}}
    assert all(figure in split.notes[0] for figure in ("66.7%", "2001-09-09T01:46:44"))


def test_rows_of_one_moment_stay_on_one_side():
    data = dated(("x", "a", 1), *(("x", item, 2) for item in "bcd"), *(("x", item, 3) for item in "efgh"))
    assert contents(split_baskets(data, Holdout(by="time", share=0.2)).wanted) == {"x": set("efgh")}


def test_test_rows_that_are_in_train_or_given_are_dropped_with_a_note():
    train, test = rows({"x": "ab", "y": "bc", "z": "a"}), rows({"x": "bc", "y": "c", "w": "ac", "z": "bd"})
    split = own_split(train, test, rows({"w": "a", "x": "d"}))
    assert contents(split.wanted) == {"x": {"c"}, "w": {"c"}, "z": {"b", "d"}}
    assert contents(split.given) == {"x": {"d"}, "w": {"a"}, "z": {"a"}}
    assert split.notes[0].startswith("3 test rows")


def test_unseen_baskets_give_their_first_half_whatever_their_keys():
    split = unseen_baskets_split(rows({"0": "abc"}), rows({"0": "cbca", "1": "a"}))
    assert (contents(split.given), contents(split.wanted)) == ({"0": {"c", "b"}}, {"0": {"a"}})


def test_a_random_split_of_edges_leaves_every_node_an_edge():
    graph = as_network(nx.les_miserables_graph())
    split, whole = split_edges(graph, Holdout(share=0.5)), edges_of(graph)
    assert list(split.train.ids) == list(graph.ids)
    assert len(edges_of(split.wanted)) == len(whole) // 2 == len(edges_of(split.train))
    assert edges_of(split.train) | edges_of(split.wanted) == whole
    assert " of 241 " in split_edges(graph, Holdout(share=0.95)).notes[0]


def test_a_later_repeat_of_an_edge_is_neither_wanted_nor_in_its_weight():
    table = pd.DataFrame({"source": list("abbac"), "target": list("bacba"), "time": 1e9 + np.arange(5)})
    split = split_listed_edges(as_whole_edges(table, time="auto"), Holdout(share=0.4), "sum")
    assert edges_of(split.train) == {("a", "b"): 2, ("b", "c"): 1}
    assert edges_of(split.wanted) == {("a", "c"): 1}


PATH = as_network(nx.path_graph(4))


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: split_baskets(rows({"x": "ab"}), Holdout(by="time")), "needs times"),
        (
            lambda: split_baskets(dated(("x", "a", 1), ("x", "b", 1)), Holdout(by="time")),
            "different times",
        ),
        (lambda: split_baskets(rows({"x": "aa", "y": "b"}), Holdout()), "two different items"),
        (lambda: own_split(rows({"x": "ab"}), rows({"x": "b"})), "Every test row"),
        (lambda: own_split(rows({"x": "ab"}), rows({"x": "B"})), "No item"),
        (lambda: own_split(rows({"x": "ab"}), rows({"X": "b"})), "No basket"),
        (lambda: split_listed_edges(as_whole_edges(PATH), Holdout(by="time"), "max"), "needs times"),
        (lambda: split_edges(as_network(nx.star_graph(5)), Holdout()), "only edge"),
        (lambda: own_edge_split(PATH, as_network(nx.Graph([(2, 1)]))), "Every test edge"),
        (lambda: own_edge_split(PATH, as_network(nx.Graph([("a", "b")]))), "No node"),
        (lambda: validated(Holdout, {"path": "test.csv", "by": "time"}), "leave out `by`"),
        (lambda: validated(Holdout, {"by": "time", "share": 1}), "below 1"),
        (lambda: validated(Holdout, {"share": 20}), "share"),
    ],
)
def test_a_split_that_cannot_be_made_names_the_cause(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_an_own_split_of_edges_drops_those_in_train_in_either_direction():
    split = own_edge_split(PATH, as_network(nx.Graph([(1, 0), (0, 3), (3, 9)])))
    assert set(edges_of(split.wanted)) == {("0", "3"), ("3", "9")}
    assert split.notes[0].startswith("1 test edge")
    assert np.all(split.wanted.degrees > 0)


LOG = pd.DataFrame(
    {"basket": list("ppppqqqrr"), "item": list("abcaxyzkk"), "time": [1, 2, 3, 9, 8, 4, 5, 6, 7]}
)


@pytest.mark.parametrize(
    ("time", "options", "wanted", "given"),
    [
        ("time", {"by": "last"}, {"p": "a", "q": "x"}, {"p": "bc", "q": "yz"}),
        (None, {"by": "last"}, {"p": "a", "q": "z"}, {"p": "bc", "q": "xy"}),
        (
            "time",
            {"by": "last", "repeats": True},
            {"p": "a", "q": "x", "r": "k"},
            {"p": "abc", "q": "yz", "r": "k"},
        ),
        ("time", {"by": "time", "share": 0.2}, {"q": "x"}, {"q": "yz"}),
        (
            "time",
            {"by": "time", "share": 0.2, "repeats": True},
            {"p": "a", "q": "x"},
            {"p": "abc", "q": "yz"},
        ),
    ],
)
def test_the_last_item_and_repeats_are_held_out_as_defined(time, options, wanted, given):
    split = split_baskets(as_interactions(LOG, "rows", {"time": time}), Holdout(**options))
    assert contents(split.wanted) == {key: set(items) for key, items in wanted.items()}
    assert contents(split.given) == {key: set(items) for key, items in given.items()}


@pytest.mark.parametrize("keys", [{"by": "last", "repeats": True}, {"by": "time"}, {"path": "test.csv"}])
def test_the_workflows_exported_rows_are_those_of_its_split(tmp_path, keys):
    LOG.assign(rating=range(9)).to_csv(tmp_path / "log.csv", index=False)
    LOG.assign(item=list("abzzxyzkz"), rating=0).to_csv(tmp_path / "test.csv", index=False)
    columns = {"basket": "basket", "item": "item", "time": "time"}
    dataset, files = KINDS["baskets"](kind="baskets", path="-", columns=columns), [tmp_path / "log.csv"]
    origin = [tmp_path / "test.csv"] if "path" in keys else [], dataset, Holdout(**keys)
    split = holdouts.held_out_rows(read_interactions(files, dataset, None, Funnel()), *origin, None)
    tables = holdouts.listed_rows(files, *origin, split)
    for table, part in zip(tables.values(), (split.train, split.given, split.wanted), strict=True):
        assert list(table) == ["basket", "item", "time", "rating"]
        assert table.iloc[:, :3].astype({"time": float}).values.tolist() == part.rows.values.tolist()
