"""User vectors, ranked lists, seed items, catalogues and repeats, and verdicts that must not mislead."""

import io

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from implicit.cpu.als import AlternatingLeastSquares
from implicit.evaluation import ranking_metrics_at_k
from scipy import sparse

from hopscope import evaluate, split
from hopscope.cli.main import main
from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.catalogues import read_catalogue
from tests.recommending.dense import TREC_NAMES, tastes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore:OpenBLAS:RuntimeWarning")

DATA, PLACES = tastes(400, 100)
DATA, PLACES = DATA.map(lambda text: int(text[1:])), PLACES.reset_index(drop=True).rename_axis("id")
TRAIN, TEST, _ = split(DATA, share=0.5)
MATRICES = [sparse.csr_matrix((np.ones(len(part)), part.T.to_numpy()), (400, 100)) for part in (TRAIN, TEST)]
POPULARITY, FIVE = {"popularity": {}}, list(TREC_NAMES)


@pytest.fixture(scope="module")
def als():
    model = AlternatingLeastSquares(8, 10, 10, iterations=5, random_state=0, num_threads=1)
    model.fit(MATRICES[0], show_progress=False)
    return model


def scored(model):
    """Every item's score for every user, given items included."""
    return pd.DataFrame(model.user_factors @ model.item_factors.T).stack().reset_index(name="score")


def test_user_vectors_give_implicits_ndcg_and_their_own_lists_give_the_same_figures(als):
    scores = scored(als).sample(frac=1, random_state=0)
    ordered = scores.sort_values("score", ascending=False)
    lists = {
        "by score": scores,
        "by rank": scores.assign(rank=(-scores["score"]).groupby(scores["level_0"]).rank(), score=0),
        "by rows": ordered.iloc[:, :2],
        "as a dict": ordered.groupby("level_0")["level_1"].agg(list).to_dict(),
    }
    result = evaluate(TRAIN, TEST, {"als": als}, lists=lists, k=10, baselines={})
    served = result.table[result.table["served"]].set_index("model")
    assert served.loc["als", ["query", "distance", "prior"]].tolist() == ["user", "dot", 0]
    assert served["ndcg"]["als"] == pytest.approx(ranking_metrics_at_k(als, *MATRICES, 10, False)["ndcg"])
    for name in lists:
        figures = [*FIVE, "catalogue_share", "ndcg_low"]
        assert served.loc[name, figures].tolist() == pytest.approx(served.loc["als", figures].tolist())
    assert served["matched_auc"].notna().tolist() == [True] + [False] * 4
    assert result.table.query("not served")["query"].tolist() == ["mean", "mean"]
    as_served = evaluate(TRAIN, TEST, {"als": als}, lists=lists, k=10, baselines={}, query="user").verdict
    assert {as_served.model, *as_served.tied} == {"als", *lists}


def test_all_five_measures_equal_trec_evals_for_every_query():
    random, wanted = np.random.default_rng(0), TEST.groupby("basket")["item"].agg(list).to_dict()
    wanted[int(TEST["basket"].iloc[0])].append(500)  # an item that train lacks
    given = TRAIN.groupby("basket")["item"].agg(set)
    lists = {
        key: random.choice([*items, *items, *range(30), 999], random.integers(1, 16)).tolist()
        for key, items in list(wanted.items())[:-5]
    }
    lists[int(TEST["basket"].iloc[0])].insert(0, 500)
    result = evaluate(TRAIN, wanted, lists={"live": lists}, k=5, baselines={})
    kept = {
        key: [item for item in dict.fromkeys(own) if item not in given[key]][:5] for key, own in lists.items()
    }
    run = {str(key): {str(item): -rank for rank, item in enumerate(own)} for key, own in kept.items() if own}
    relevant = {str(key): dict.fromkeys(map(str, items), 1) for key, items in wanted.items()}
    names = [name.format(k=5) for name in TREC_NAMES.values()]
    expected = pd.DataFrame(pytrec_eval.RelevanceEvaluator(relevant, set(names)).evaluate(run)).T
    expected = expected.reindex(result.queries["basket"], fill_value=0)[names]
    np.testing.assert_allclose(result.queries[FIVE], expected, atol=1e-12)
    np.testing.assert_allclose(result.table[FIVE].iloc[0], expected.mean())
    assert result.table["queries_without_vector"].item() == 5
    for words in ("already given", "list repeats", "fewer than 5"):
        assert words in " ".join(result.notes)
    assert "knows_test_items" in result.verdict.decision.codes


def figures_of(result, code):
    return [reason.figures for reason in result.verdict.decision.reasons if reason.code == code]


def test_a_models_own_user_vectors_are_tested_unless_they_are_declined_or_have_no_ids(als):
    def queries(**options):
        return set(evaluate(TRAIN, TEST, {"m": als}, prior=0, baselines={}, **options).table["query"])

    assert queries() == queries(ids=range(100), user_ids=range(400)) == {"user", "mean"}
    assert queries(users={"m": None}) == queries(ids=range(100)) == {"mean"}
    named = evaluate(
        TRAIN, TEST, {"m": als}, users={"m": als}, distance="cosine", prior=1, query="user", baselines={}
    )
    assert named.table[["query", "distance", "prior", "served"]].values.tolist() == [
        ["user", "cosine", 1, True]
    ]


@pytest.mark.parametrize("seed", range(3))
def test_random_and_misaligned_vectors_are_called_chance_and_never_chosen(seed):
    random = np.random.default_rng(seed)
    wrong = {"noise": random.normal(size=(100, 16)), "shuffled": random.permutation(PLACES.to_numpy())}
    alone = evaluate(TRAIN, TEST, wrong, baselines={"item_knn": {}}, k=10)
    assert figures_of(alone, "at_chance") == [{"models": list(wrong), "only_users": False}]
    beside = evaluate(TRAIN, TEST, wrong | {"few": PLACES[::3]}, baselines={}, k=10)
    assert (beside.verdict.model, beside.verdict.tied) == ("few", [])
    assert figures_of(beside, "at_chance") == figures_of(alone, "at_chance")


def test_misaligned_users_are_told_from_misaligned_items(als):
    result = evaluate(TRAIN, TEST, {"m": als}, users={"m": als.user_factors[::-1]}, baselines=POPULARITY)
    doubts = [reason.figures for reason in result.verdict.decision.reasons if reason.effect == "voids"]
    assert doubts == [{"models": ["m"], "only_users": True}]
    assert result.table.query("best")["query"].item() == "mean"


def test_users_without_a_vector_score_nothing_and_many_of_them_raise_an_alert(als):
    result = evaluate(
        TRAIN, TEST, {"m": als}, users={"m": als.user_factors[:200]}, query="user", baselines={}
    )
    known = result.queries["basket"].astype(int) < 200
    assert (result.queries["ndcg"][~known] == 0).all()
    assert figures_of(result, "unanswered")[0]["share"] == pytest.approx(1 - known.mean())


def test_an_uneven_contest_is_named_and_held_again_on_the_items_that_all_can_offer():
    blurred = PLACES + np.random.default_rng(0).normal(0, 0.45, PLACES.shape)
    result = evaluate(TRAIN, TEST, {"wide": blurred, "narrow": PLACES[::4]}, baselines={}, prior=0, k=10)
    assert result.verdict.model == "wide"
    assert figures_of(result, "wins_on_fewer_items") == [{"model": "narrow", "share": 0.25}]
    assert set(result.slices.query("by == 'coverage'")["wanted"]) == {(TEST["item"] % 4 == 0).sum()}


def test_new_items_of_the_catalogue_can_be_found_and_are_no_leak():
    new = np.arange(5, 100, 5)
    train, test = DATA[~DATA["item"].isin(new)], DATA[DATA["item"].isin(new)]
    cold = evaluate(train, test, {"content": PLACES}, catalogue=new, baselines=POPULARITY, prior=0, k=3)
    content, chance = cold.table["recall"]
    assert (content > 3 * chance, chance) == (True, pytest.approx(3 / 19, abs=0.05))
    assert (cold.verdict.model, cold.verdict.alert) == ("content", "")
    assert set(cold.slices.query("by == 'catalogue'")["slice"]) == {"new"}


def test_under_repeats_history_offers_the_most_frequent_own_items_first():
    train = {f"b{n}": ["rare", "often", "often", "often", "twice", "twice"] for n in range(3)} | {
        "x": ["new"]
    }
    test = {"b0": ["often"], "b1": ["twice"], "b2": ["new"]}
    result = evaluate(train, test, repeats=True)
    assert result.queries.query("model == 'history'")["mrr"].tolist() == [1, 0.5, 0]
    assert evaluate(train, test, baselines=POPULARITY).table["queries"].item() == 1


def test_a_two_sided_graph_recommends_items_to_its_users(als):
    edges = [part.set_axis(["source", "target"], axis=1) for part in (TRAIN, TEST)]
    options = {"distance": "dot", "prior": 0, "baselines": POPULARITY}
    baskets = evaluate(TRAIN, TEST, {"m": als}, users={"m": als}, **options).table.set_index("query")["ndcg"]
    for side, query in (("item", "mean"), ("both", "user")):
        row = evaluate(*edges, {"m": als}, graph=True, bipartite=True, side=side, **options).table.iloc[0]
        assert (row["query"], row["ndcg"]) == (query, pytest.approx(baskets[query]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"users": {"other": np.ones((400, 2))}}, "no embedding has that name"),
        ({"users": {"m": np.ones((400, 3))}}, "3 dimensions, and the item vectors 2"),
        ({"users": {"m": PLACES}}, "item vectors again"),
        ({"users": {"m": {"ann": [1, 2]}}}, "has a user vector"),
        ({"users": np.ones((400, 2))}, "users by the name"),
        ({"query": "user"}, "needs user vectors"),
        ({"lists": {"m": TEST}}, "name of an embedding"),
        ({"lists": {"live": TEST.assign(item="x")}}, "no listed item"),
        ({"lists": {"live": TEST.assign(rank=np.nan)}}, "no rank or score"),
        ({"catalogue": ["x"]}, "No held-out item is in the catalogue"),
        ({"catalogue": "stock.csv"}, "stock.csv"),
        ({"baselines": {"history": {}}}, "needs `repeats`"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(TRAIN, TEST, {"m": PLACES}, **{"baselines": {}} | options)


def test_the_command_takes_a_saved_model_lists_and_a_catalogue(als, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    dated, stock = TRAIN.assign(when=1e9 - np.arange(len(TRAIN))), range(0, 100, 2)
    for name, table in {"train": dated, "test": TEST, "live": scored(als)}.items():
        table.to_csv(f"{name}.csv", index=False)
    PLACES.add_prefix("x").to_csv("places.csv")
    als.save("als.npz")
    (tmp_path / "stock.txt").write_text("\n".join(map(str, stock)))
    line = "evaluate train.csv test.csv als.npz places.csv --lists live.csv "
    line += "--catalogue stock.txt --query last --time when --half-life none "
    line += "--baseline ease:penalty=3,30 --format csv"
    assert main([*line.split(), "--queries"]) == 0
    printed = capsys.readouterr()
    options = {
        "lists": {"live": scored(als)},
        "baselines": {"ease": {"penalty": [3, 30]}},
    }
    expected = evaluate(
        TRAIN[::-1], TEST, {"als": als, "places": PLACES}, catalogue=stock, query="last", **options
    )
    np.testing.assert_allclose(pd.read_csv(io.StringIO(printed.out))[FIVE], expected.queries[FIVE])
    assert not expected.table.query("query == 'user'")["entered"].any()


@pytest.mark.parametrize("flags", ["--prior 1", "--query user", "--query last --prior 0.5"])
def test_the_next_command_exports_the_very_ranking_that_was_picked(als, tmp_path, monkeypatch, capsys, flags):
    monkeypatch.chdir(tmp_path)
    TRAIN.iloc[:, ::-1].to_csv("train.csv", index=False)
    TEST.iloc[:, ::-1].to_csv("test.csv", index=False)
    als.save("als.npz")
    line = "evaluate train.csv test.csv als.npz --basket basket --item item --baseline none --format csv"
    assert main(f"{line} {flags}".split()) == 0
    printed = capsys.readouterr()
    assert main([*printed.err.split("`")[-2].split()[1:], "--top", "20"]) == 0
    (lists,) = tmp_path.glob("serve/top*")
    found = evaluate(TRAIN, TEST, lists=[lists], baselines={}).table["ndcg"].item()
    assert found == pytest.approx(
        pd.read_csv(io.StringIO(printed.out)).query("best")["ndcg"].item(), abs=1e-6
    )


@pytest.mark.parametrize(
    "text",
    [
        "Sigur Rós\nAC/DC, live\n007\n",
        'artist\nSigur Rós\n"AC/DC, live"\n007\n007\n',
        'item,remarks\nSigur Rós,new\n"AC/DC, live",old\n007,old\n',
        'price;sku\n1;Sigur Rós\n2;"AC/DC, live"\n3;007\n',
    ],
)
def test_a_catalogue_is_one_id_a_line_or_a_column_of_a_table(tmp_path, text):
    (tmp_path / "stock.csv").write_text(text)
    assert list(read_catalogue([tmp_path / "stock.csv"], TableOptions(), None)) == [
        "007",
        "AC/DC, live",
        "Sigur Rós",
    ]
