"""The check on what is served: lengths, priors, user vectors, lists, and items that are new."""

import json
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from tests.guarding.shop import ITEMS, TEST, TRAIN, USERS, evaluated_ndcg, factors, reasons
from tests.models.test_directed import relay

CLASSES = hopscope.proximities(hopscope.network(TRAIN, degree_filter=False, min_count=1))
NEW_ITEMS, NEW_USERS = factors(TRAIN, seed=1)
BY_COUNT = TRAIN["film"].value_counts().index


def check(items=NEW_ITEMS, users=NEW_USERS, old=ITEMS, old_users=USERS, **options):
    towers = None if users is None else [old_users, users]
    return hopscope.check(CLASSES, old, items, users=towers, train=TRAIN, **options)


def scaled(vectors, ids, factor):
    return vectors.mul(np.where(vectors.index.isin(ids), factor, 1), axis=0)


def figure(result, measure, column, by="all"):
    return result.table.query("measure == @measure and by == @by")[column].item()


def test_a_retrained_model_passes_and_is_ranked_as_evaluate_ranks_it():
    result = check(test=TEST)
    assert (result.outcome, result.verdict.distance) == ("passed", "dot")
    table = hopscope.evaluate(TRAIN, TEST, {"old": ITEMS}, users={"old": USERS}, baselines={}).table
    assert figure(result, "ndcg", "baseline") == pytest.approx(table["ndcg"][table["served"]].item())


@pytest.mark.filterwarnings("ignore:.*its last row")
def test_the_prior_and_the_query_are_those_that_are_served():
    options = {"prior": 1.5, "query": "last"}
    table = hopscope.evaluate(TRAIN, TEST, {"old": ITEMS}, baselines={}, **options).table
    assert figure(check(users=None, test=TEST, **options), "ndcg", "baseline") == pytest.approx(
        table["ndcg"][0]
    )


@pytest.mark.parametrize(
    ("items", "users", "cause"),
    [
        (scaled(NEW_ITEMS, BY_COUNT[:10], 0.2), NEW_USERS, "found_less"),
        (NEW_ITEMS.div(np.linalg.norm(NEW_ITEMS, axis=1), axis=0), NEW_USERS, "one_length"),
        (NEW_ITEMS, USERS, "users_of_another_run"),
        (NEW_ITEMS, NEW_USERS.drop(["u3", "u4"]), "lost"),
        (NEW_ITEMS, NEW_USERS.add_prefix("x", axis=0), "lost"),
    ],
)
def test_a_fault_in_what_is_served_fails_without_held_out_rows(items, users, cause):
    result = check(items, users)
    assert result.outcome == "failed"
    assert result.verdict.decision.codes[0] == cause
    assert reasons(result)[cause].get("length", 0.2) == pytest.approx(0.2, abs=0.01)
    assert len(repr(result).splitlines()) <= 25


@pytest.mark.parametrize("lacking", ["zeros", "no rows"])
def test_new_items_must_have_a_vector(lacking):
    new = BY_COUNT[100:104]
    result = check(
        scaled(NEW_ITEMS, new, 0) if lacking == "zeros" else NEW_ITEMS.drop(new), old=ITEMS.drop(new)
    )
    assert (result.passed, result.missing, result.lost) == (False, sorted(new), [])
    assert figure(result, "vectors", "candidate") == pytest.approx(1 - 4 / len(BY_COUNT))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("method", ["svd", "pure_svd"])
def test_a_model_passes_against_itself_though_it_cannot_place_the_fringe(method):
    rare = [(f"fan{n}", film) for n in range(40) for film in (BY_COUNT[n], f"rare{n}")]
    fringe = [("hermit", "rare0"), ("hermit", "next"), ("loner", "alone"), ("pair", "one"), ("pair", "other")]
    rows = pd.concat([TRAIN.iloc[:, :2], pd.DataFrame(rare + fringe, columns=TRAIN.columns[:2])])
    vectors = hopscope.embed(rows, method, dimensions=4).items.round(9)
    assert not vectors.reindex(["alone"]).fillna(0).to_numpy().any()
    assert hopscope.check(None, vectors, vectors, train=rows).passed
    stale = vectors.drop("rare1")
    assert hopscope.check(None, stale, stale, train=rows).missing == ["rare1"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_svd_passes_against_itself_on_a_graph_with_a_small_component(kind):
    graph = nx.from_pandas_edgelist(relay(), create_using=kind)
    graph.add_edges_from([("x", "y"), *((str(node), f"leaf{node}") for node in range(40))])
    model = hopscope.embed(graph, "svd", dimensions=4)
    assert not model.items.loc["x"].any()
    assert hopscope.check(graph, model, model).passed
    if kind is nx.Graph:
        stale = model.items.drop("x")
        assert hopscope.check(graph, stale, stale).missing == ["x"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_edges_of_a_split_keep_their_direction():
    train, test, _ = hopscope.split(relay(), directed=True)
    model = hopscope.embed(train, "svd", dimensions=4)
    found, told = (hopscope.check(train, model, model, test=test, directed=one) for one in (None, True))
    assert found.passed
    pd.testing.assert_frame_equal(found.table, told.table)


def test_zeros_in_every_embedding_are_missing_unless_they_come_as_a_group():
    def missing(blank):
        return check(scaled(NEW_ITEMS, blank, 0), old=scaled(ITEMS, blank, 0)).missing

    assert missing(BY_COUNT[100:101]) == [BY_COUNT[100]]
    baskets = TRAIN.groupby(TRAIN.columns[0])["film"].agg(list)
    assert missing(baskets.iloc[0][:2]) == []


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_new_source_needs_a_vector_only_from_a_model_that_gives_sources_one():
    graph = nx.from_pandas_edgelist(relay(), create_using=nx.DiGraph)
    graph.add_edges_from((f"fan{node}", str(node)) for node in range(40))
    targets = hopscope.embed(graph, "pure_svd", dimensions=4).items
    assert hopscope.check(graph, targets, targets).passed
    stale = hopscope.embed(graph, "prone", dimensions=4).items.drop("fan1")
    assert hopscope.check(graph, stale, stale).missing == ["fan1"]


def test_a_trainer_may_leave_out_rare_items():
    rare = BY_COUNT[-30:]
    assert reasons(check(NEW_ITEMS.drop(rare), old=ITEMS.drop(rare)))["uncovered"] == {"count": 30}
    assert check(scaled(NEW_ITEMS, rare, 0), old=scaled(ITEMS, rare[1:], 0).drop(rare[0]))
    assert check(scaled(NEW_ITEMS, rare[:1], 0).drop(rare[1:]), old=ITEMS.drop(rare)).missing == [rare[0]]


def test_old_baselines_pass_nothing_and_hide_no_fault():
    old = ITEMS.drop(BY_COUNT[:24:2])
    result = check(old=old)
    assert (result.outcome, bool(result), result.verdict.model) == ("undecided", False, None)
    assert "Passed" not in repr(result)
    assert check(old=old, max_new=0.1)
    broken = check(scaled(NEW_ITEMS, BY_COUNT[1:24:2], 0.2), old=old, test=TEST, max_new=0.1)
    assert (figure(broken, "ndcg", "status"), figure(broken, "ndcg", "status", "known")) == (
        "ok",
        "regressed",
    )


def test_held_out_rows_excuse_a_model_that_memorises_less():
    items, users = factors(TRAIN, dimensions=60)
    options = {"old": items, "old_users": users, "tolerance": 0.05}
    assert figure(check(**options), "fit", "status") == "regressed"
    result = check(test=TEST, **options)
    assert figure(result, "fit", "status") == "ok"
    assert "fit_excused" in reasons(result)


def test_a_model_that_has_seen_the_test_is_not_judged_by_it():
    new = BY_COUNT[100:130]
    train, test = TRAIN[~TRAIN["film"].isin(new)], pd.concat([TEST, TRAIN[TRAIN["film"].isin(new)]])
    result = hopscope.check(None, ITEMS, NEW_ITEMS.drop(new), train=train, test=test)
    assert "ndcg" not in set(result.table["measure"])
    assert len(reasons(result)["saw_test"]["models"]) == 1
    with pytest.raises(hopscope.InputError, match="catalogue"):
        hopscope.shrink(train, test, ITEMS)


def test_a_models_own_user_vectors_serve_unless_the_query_is_another():
    old, mixed = (SimpleNamespace(item_factors=one, user_factors=USERS) for one in (ITEMS, NEW_ITEMS))
    assert (
        hopscope.check(CLASSES, old, mixed, train=TRAIN).verdict.decision.codes[0] == "users_of_another_run"
    )
    assert hopscope.check(CLASSES, old, mixed, train=TRAIN, query="mean")
    assert hopscope.export(TRAIN, old).queries.equals(hopscope.export(TRAIN, ITEMS, users=USERS).queries)
    assert hopscope.export(TRAIN, old, query="mean").queries.equals(hopscope.export(TRAIN, ITEMS).queries)
    served = evaluated_ndcg(ITEMS, USERS, query="user", distance="dot", prior=0)
    assert hopscope.shrink(TRAIN, TEST, old).table["ndcg"][0] == pytest.approx(served, abs=1e-4)


def test_lists_are_checked_without_vectors():
    good = hopscope.export(TRAIN, ITEMS, users=USERS).top(20)
    backwards = good.assign(rank=21 - good["rank"])
    assert hopscope.check(None, train=TRAIN, test=TEST, lists={"candidate": good, "baseline": backwards})
    result = hopscope.check(None, train=TRAIN, test=TEST, lists=[good, backwards])
    assert "list_ndcg_fell" in reasons(result)
    assert not result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"users": [USERS, USERS]}, "are for baskets"),
        ({"train": TRAIN, "users": USERS}, "each baseline"),
        ({"train": TRAIN, "users": [USERS] * 3}, "3 entries for 2"),
        ({"train": TRAIN, "users": [USERS, USERS.iloc[:, :3]]}, "3 dimensions"),
        ({"train": TRAIN, "users": [USERS, USERS], "query": "last"}, "uses no user vectors"),
        ({"train": TRAIN, "query": "user"}, "needs user vectors"),
        ({"train": TRAIN, "lists": [TEST, TEST]}, "held-out rows"),
    ],
)
def test_options_that_do_not_go_together(options, message):
    with pytest.raises(hopscope.InputError, match=message):
        hopscope.check(CLASSES, ITEMS, ITEMS, **options)


def test_the_command_takes_saved_models_and_lists(shop_files, capsys):
    def run(line):
        status = main(["check", "--baskets", "train.csv", *line.split(), "--format", "json"])
        return status, json.loads(capsys.readouterr().out)

    pd.Series(ITEMS.index).to_csv("films.txt", index=False, header=False)
    pd.Series(USERS.index).to_csv("users.txt", index=False, header=False)
    np.savez("old.npz", item_factors=ITEMS, user_factors=USERS)
    np.savez("mixed.npz", item_factors=NEW_ITEMS, user_factors=USERS)
    status, record = run("old.npz mixed.npz --ids films.txt --user-ids users.txt")
    assert (status, record["outcome"]) == (3, "failed")
    assert "training run" in record["verdict"]

    ITEMS.iloc[20:].to_csv("stale.csv", index_label="id")
    status, record = run("stale.csv items.csv")
    assert (status, record["passed"], record["outcome"]) == (4, False, "undecided")

    for name, vectors in (("good", ITEMS), ("bad", ITEMS.set_axis(ITEMS.index[::-1]))):
        hopscope.export(TRAIN, vectors).top(20).to_csv(f"{name}.csv", index=False)
    assert run("--lists good.csv --lists bad.csv --test test.csv")[0] == 3
