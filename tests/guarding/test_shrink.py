"""The choice of a smaller form, and the index that serves it."""

import json
import shlex
import sys

import faiss
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.uses.serving.recipes import Shrinker, recipes_for
from hopscope.uses.serving.shrinking import Ratio, ratio_of
from tests.guarding.shop import ITEMS, TEST, TRAIN, USERS, evaluated_ndcg, searched_ndcg, stored

TURN = np.linalg.qr(np.random.default_rng(0).standard_normal((32, 8)))[0].T  # spreads 8 dimensions over 32


@pytest.mark.filterwarnings("ignore:.*its last row")
@pytest.mark.parametrize(
    "options",
    [
        {"query": "user", "distance": "dot", "prior": 0},
        {"query": "mean", "distance": "cosine", "prior": 1},
        {"query": "last", "distance": "euclidean", "prior": 0.5},
    ],
)
def test_the_smallest_form_that_is_shown_to_hold_is_served_as_measured(options):
    items, users = ITEMS @ TURN, USERS @ TURN if options["query"] == "user" else None
    found = hopscope.shrink(TRAIN, TEST, items, users=users, max_loss=0.05, **options)
    table, served = found.table, found.export
    chosen = table[table["chosen"]].iloc[0]
    assert table["ndcg"][0] == pytest.approx(evaluated_ndcg(items, users, **options), abs=1e-4)
    assert chosen["bytes"] == table["bytes"][table["ratio_low"] >= 0.95].min() <= table["bytes"][0] / 8
    assert found.verdict.model == found.recipe == chosen["recipe"]
    assert len(repr(found).splitlines()) <= 25
    assert chosen["bytes"] == served.index.sa_code_size()
    assert (table["ratio_low"] <= table["ratio"]).all()
    assert searched_ndcg(served.index, served.items.index, served.queries) == pytest.approx(
        chosen["ndcg"], abs=0.001
    )
    exact = hopscope.export(TRAIN, items, users=users, **options).top(20)
    assert len(exact.merge(served.top(20), on=["basket", "item"])) / len(exact) == pytest.approx(
        chosen["overlap"], abs=0.005
    )


def test_few_queries_show_nothing_even_where_no_list_changes():
    found = hopscope.shrink(TRAIN, TEST.head(60), ITEMS)
    assert ratio_of(np.ones(20), np.ones(20), tried=1).low < 0.9
    assert found.recipe == "float32"
    assert (found.verdict.decision.pick.model, found.verdict.decision.codes) == ("float32", ["promising"])


def test_rounding_that_happens_to_help_is_no_reason_to_shrink(monkeypatch):
    def lucky(ndcg, original, tried):
        return next(ratios)

    recipes = [recipe.name for recipe in recipes_for(8)[1:]]
    ratios = iter(
        Ratio(1.05, 1.02) if name in ("float16", "SVD4,SQ4") else Ratio(0.9, 0.8) for name in recipes
    )
    monkeypatch.setattr("hopscope.uses.serving.shrinking.ratio_of", lucky)
    assert hopscope.shrink(TRAIN, TEST, ITEMS).recipe == "float16"


def test_vectors_without_signal_are_not_shrunk_by_luck():
    noise = pd.DataFrame(np.random.default_rng(0).standard_normal((len(ITEMS), 16)), ITEMS.index)
    table = hopscope.shrink(TRAIN, TEST, noise).table
    assert table["overlap"][table["chosen"]].item() > 0.95


@pytest.mark.parametrize(("queries", "tried"), [(100, 1), (1000, 1), (1000, 20)])
def test_the_bound_holds_where_rare_queries_lose_everything(queries, tried):
    random, truth = np.random.default_rng(0), 0.97
    original = random.random((1000, queries)) * (random.random((1000, queries)) < 0.3)
    shrunk = original * (random.random(original.shape) < truth)
    assert (
        np.mean([ratio_of(*pair, tried).low > truth for pair in zip(shrunk, original, strict=True)])
        < 0.05 / tried
    )


@pytest.mark.parametrize(("width", "endings"), [(1, 0), (3, 2), (7, 1), (10, 2)])
def test_every_recipe_fits_any_width_and_few_items(width, endings):
    items = np.random.default_rng(0).standard_normal((5, width)).astype(np.float32)
    shrinker = Shrinker(items, np.arange(1, 6), endings)
    for recipe in recipes_for(width):
        index = shrinker.index(recipe)
        best = (items @ index.reconstruct_n(0, 5).T).max(axis=1)
        np.testing.assert_allclose(index.search(items, 1)[0].ravel(), best, atol=1e-3)


def test_without_faiss_a_sentence_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(hopscope.InputError, match="pip install faiss-cpu"):
        hopscope.shrink(TRAIN, TEST, ITEMS)
    assert len(hopscope.export(TRAIN, ITEMS).items) == len(ITEMS)


def test_the_command_writes_an_index_that_no_test_row_has_shaped(shop_files, capsys):
    line = "shrink train.csv test.csv items.csv --users users.csv --max-loss 0.1"
    assert main(f"{line} --out small --report r.html --format json".split()) == 0
    (chosen,) = (row for row in json.loads(capsys.readouterr().out) if row["chosen"])
    index, ids = faiss.read_index("small/index.faiss"), stored("small/items.parquet").index
    assert searched_ndcg(index, ids, stored("small/queries.parquet")) == pytest.approx(
        chosen["ndcg"], abs=0.001
    )
    assert chosen["recipe"] in (shop_files / "r.html").read_text()
    step = hopscope.shrink(
        "train.csv", "test.csv", "items.csv", users="users.csv", max_loss=0.1
    ).verdict.next_step
    assert main(shlex.split(step.split("`")[1])[1:]) == 0
    assert (shop_files / "serve/index.faiss").read_bytes() == (shop_files / "small/index.faiss").read_bytes()


def test_a_test_that_the_user_vectors_mostly_miss_voids_the_answer():
    assert "unanswered" not in hopscope.shrink(TRAIN, TEST, ITEMS, users=USERS).verdict.decision.codes
    few = hopscope.shrink(TRAIN, TEST, ITEMS, users=USERS[::4]).verdict
    assert "unanswered" in few.decision.codes
    assert "--query mean" in few.alert
