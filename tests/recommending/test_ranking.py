import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hopscope.data.baskets import filtered_baskets
from hopscope.data.edge_splits import split_edges
from hopscope.data.funnel import Funnel
from hopscope.data.holdout import Holdout
from hopscope.data.settings import BasketFilters
from hopscope.data.splits import own_split, split_baskets
from hopscope.io.graphs.objects import as_network
from hopscope.io.store.files import load_table, save_table
from hopscope.measures.retrieval import baselines
from hopscope.measures.retrieval.baselines import retrieve_baselines
from hopscope.measures.retrieval.chance import chance_auc
from hopscope.measures.retrieval.ease import ease
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.lists import rank_lists
from hopscope.measures.retrieval.queries import basket_queries, edge_queries
from hopscope.measures.retrieval.ranking import per_query
from hopscope.measures.retrieval.settings import Ease, RetrievalSettings
from hopscope.uses.recommending.tuning import cross_fitted
from tests.recommending import dense
from tests.rows import as_interactions


class Case:
    def __init__(self, baskets, items, **options):
        split = split_baskets(
            as_interactions(dense.tastes(baskets, items)[0], "rows"), Holdout(share=40 / baskets)
        )
        self.take(split, **options)

    @classmethod
    def of(cls, split):
        case = cls.__new__(cls)
        case.take(split)
        return case

    def take(self, split, **options):
        self.split, self.queries = split, basket_queries(split.train, split.given, split.wanted, **options)
        self.last = split.given.rows.astype(str).groupby("basket")["item"].last()
        self.given, self.wanted = dense.contents(split.given), dense.contents(split.wanted)
        table = split.train.rows.astype(str)
        self.train = pd.crosstab(table["basket"], table["item"])
        self.counts = self.train.sum()

    def check(self, result, scores_of, top=True):
        expected = [
            dense.measures(scores_of(key), self.counts, self.given[key], self.wanted[key], result["k"])
            for key in self.queries.keys
        ]
        recall, ndcg, auc, offered = zip(*expected, strict=True)
        np.testing.assert_allclose(result["matched_auc"], auc, atol=1e-6)
        if top:
            np.testing.assert_allclose(per_query(self.queries, result, "recall"), recall, atol=1e-9)
            np.testing.assert_allclose(per_query(self.queries, result, "ndcg"), ndcg, atol=1e-9)
            assert set(self.queries.catalogue[result["offered"] > 0]) == set().union(*offered)

    def baseline(self, name, query="mean", **params):
        settings = RetrievalSettings(k=3, baselines={name: params}, query=query)
        return retrieve_baselines(self.queries, settings).iloc[0]

    def summed(self, weights):
        # Rounding restores the ties that the order of a sum breaks.
        return lambda key: (self.counts.index.isin(self.given[key]) @ weights).round(12)


CASE = Case(400, 900)


def some_vectors(ids):
    random = np.random.default_rng(1)
    return pd.DataFrame(random.normal(0.3, 1, (len(ids), 5)), ids).sample(frac=0.7, random_state=0)


def retrieved(queries, vectors, distance, users=None, **settings):
    ids = vectors.index.to_numpy(object)
    return retrieve(queries, ids, vectors.to_numpy(), distance, RetrievalSettings(**settings), users)


@pytest.mark.parametrize("distance", ["cosine", "dot", "euclidean"])
@pytest.mark.parametrize(("k", "prior"), [(3, 0), (3, 0.5), (5, -1), (2000, 5)])
def test_embeddings_are_ranked_as_defined(distance, k, prior):
    vectors = some_vectors([f"i{item}" for item in range(900)])
    results = retrieved(CASE.queries, vectors, distance, k=k)
    assert results["queries_without_vector"][0] > 0
    assert (CASE.queries.wanted.indices >= len(CASE.counts)).any()

    def scores(key):
        near = dense.nearness(vectors, CASE.given[key], CASE.counts.index, distance)
        if near is None:
            return None
        return (near - np.nanmean(near)) / np.nanstd(near) + prior * np.log(CASE.counts.to_numpy())

    CASE.check(results[results["prior"] == prior].iloc[0], scores)


@pytest.mark.parametrize(
    ("distance", "change"),
    [
        ("cosine", lambda v: v * 1e-200),
        ("dot", lambda v: v * 1e200),
        ("euclidean", lambda v: v * 1e30 + 1e36),
    ],
)
def test_the_scale_and_origin_of_vectors_lose_no_precision(distance, change):
    vectors = some_vectors(CASE.queries.items)
    plain, changed = (retrieved(CASE.queries, v, distance, prior=0.5) for v in (vectors, change(vectors)))
    np.testing.assert_array_equal(plain["ranks"][0], changed["ranks"][0])


def test_ties_break_at_random_and_favour_neither_popular_nor_wanted_items():
    train = {f"b{i}": ["start"] for i in range(2000)} | {"all": [f"i{i}" for i in range(200)], "more": ["i0"]}
    split = own_split(dense.rows(train), dense.rows({f"b{i}": ["i0", "i7"] for i in range(2000)}))
    queries = basket_queries(split.train, split.given, split.wanted)
    equal = pd.DataFrame(1.0, queries.items, range(3))
    first, again, other = (retrieved(queries, equal, "dot", prior=0, seed=seed).iloc[0] for seed in (0, 0, 1))
    assert per_query(queries, first, "recall").mean() == pytest.approx(0.1, abs=0.015)
    assert (first["matched_auc"] == 0.5).all()
    assert (first["ranks"] == again["ranks"]).all()
    assert (first["ranks"] != other["ranks"]).any()
    assert (retrieved(queries, equal, "dot", prior=1)["ranks"][0][::2] == 1).all()


def test_popularity_and_item_knn_are_ranked_as_defined():
    CASE.check(CASE.baseline("popularity"), lambda _: CASE.counts.to_numpy(float), top=False)
    together = CASE.train.T.to_numpy() @ CASE.train.to_numpy()
    similarity = together / (np.sqrt(np.outer(CASE.counts, CASE.counts)) + 4)
    CASE.check(CASE.baseline("item_knn", shrink=4, neighbours=10_000), CASE.summed(similarity), top=False)


def test_item_knn_keeps_the_neighbours_of_the_scored_item():
    train = {"q": "a", "1": "ab", "2": "ab", "3": "ac", "4": "cd", "5": "cd", "6": "cd", "7": "ae"}
    split = own_split(dense.rows(train), dense.rows({"q": "bce"}))
    queries = basket_queries(split.train, split.given, split.wanted)
    settings = RetrievalSettings(k=2, baselines={"item_knn": {"neighbours": 1}})
    ranks = retrieve_baselines(queries, settings)["ranks"][0]
    assert dict(zip(queries.items[queries.wanted.indices], ranks, strict=True)) == {"b": 1, "e": 2, "c": 0}


@pytest.mark.parametrize(("baskets", "items", "limit"), [(700, 320, 999), (300, 2000, 999), (700, 320, 280)])
def test_ease_has_its_closed_form_whichever_side_is_inverted(baskets, items, limit):
    case = Case(baskets, items)
    assert (baskets < len(case.counts)) == (items == 2000)
    kept = case.counts.index.isin(case.queries.catalogue[:limit])
    matrix = case.train.to_numpy(float) * kept
    inverse = np.linalg.inv(matrix.T @ matrix + 7 * np.eye(len(kept)))
    scores = case.summed(np.where(kept, -inverse / inverse.diagonal(), np.nan))
    expected = np.array(
        [
            dense.measures(scores(key), case.counts, case.given[key], case.wanted[key], 3)[1:3]
            for key in case.queries.keys
        ]
    )
    result = case.baseline("ease", penalty=7, max_items=limit)
    np.testing.assert_allclose(per_query(case.queries, result, "ndcg"), expected[:, 0], atol=1e-9)
    assert np.nanmean(result["matched_auc"]) == pytest.approx(np.nanmean(expected[:, 1]), abs=0.002)
    assert result["offerable"] == pytest.approx(kept.mean())


def test_a_node_asks_by_its_own_vector_and_is_never_offered_its_neighbours():
    split = split_edges(as_network(nx.les_miserables_graph()), Holdout())
    queries, vectors = edge_queries(split.train, split.wanted), some_vectors(split.train.ids)
    train, wanted = (
        pd.DataFrame(part.adjacency.toarray() > 0, part.ids, part.ids) for part in (split.train, split.wanted)
    )
    case = Case.__new__(Case)
    case.queries, case.counts = queries, train.sum()
    case.given = {node: {node, *train.index[train[node]]} for node in wanted}
    case.wanted = {node: set(wanted.index[wanted[node]]) for node in wanted}
    result = retrieved(queries, vectors, "cosine", prior=0, k=5).iloc[0]
    case.check(result, lambda node: dense.nearness(vectors, {node}, train.index, "cosine"))
    shares = train.to_numpy() / case.counts.to_numpy()[:, None]
    case.check(case.baseline("resource_allocation"), lambda node: train[node].to_numpy() @ shares, top=False)


def test_counts_come_from_the_filtered_baskets_and_given_items_from_the_split():
    split = own_split(dense.rows({"q": "a", "x": "bbc", "y": "cd"}), dense.rows({"q": "b"}))
    baskets = filtered_baskets(split.train, BasketFilters(min_items=2), Funnel())
    queries = basket_queries(baskets, split.given, split.wanted)
    assert dict(zip(queries.catalogue, queries.counts, strict=True)) == {"c": 2, "b": 1, "d": 1}
    assert list(queries.items[queries.given.indices]) == ["a"]


def test_results_do_not_depend_on_threads_and_survive_storage(monkeypatch, tmp_path):
    split = split_baskets(as_interactions(dense.tastes(600, 100)[0], "rows"), Holdout(share=1))
    queries, results = basket_queries(split.train, split.given, split.wanted), []
    for threads in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        results.append(retrieved(queries, some_vectors(queries.items), "cosine"))
    save_table(tmp_path / "results.parquet", results[1])
    stored = load_table(tmp_path / "results.parquet")
    for column in ("ranks", "matched_auc", "offered"):
        np.testing.assert_array_equal(np.stack(results[0][column]), np.stack(stored[column]))


def test_the_last_item_makes_the_query_and_all_given_items_stay_hidden():
    vectors = some_vectors(CASE.queries.items)
    result = retrieved(CASE.queries, vectors, "cosine", k=3, prior=0, query="last").iloc[0]
    CASE.check(result, lambda key: dense.nearness(vectors, {CASE.last[key]}, CASE.counts.index, "cosine"))
    together = CASE.train.T @ CASE.train
    similarity = together / (np.sqrt(np.outer(CASE.counts, CASE.counts)) + 4)
    knn = CASE.baseline("item_knn", "last", shrink=4, neighbours=10_000)
    CASE.check(knn, lambda key: similarity[CASE.last[key]].to_numpy().round(12), top=False)


@pytest.mark.parametrize("distance", ["cosine", "dot", "euclidean"])
def test_a_user_vector_is_the_query_under_every_distance(distance):
    vectors, users = 7 * some_vectors(CASE.queries.items) + 3, 5 * some_vectors(CASE.queries.keys)[::-1] + 4
    own = users.reindex(CASE.queries.keys).to_numpy()
    result = retrieved(CASE.queries, vectors, distance, own, k=3, prior=0).iloc[0]
    assert result["queries_without_vector"] == 12
    CASE.check(
        result, lambda key: dense.nearness(pd.concat([vectors, users]), {key}, CASE.counts.index, distance)
    )


def test_a_catalogue_leaves_out_what_is_not_in_stock_and_counts_a_new_item_once():
    everything = [f"i{item}" for item in range(900)]
    stock = np.array(everything[::3] + everything[1::3], object)
    case, vectors = Case(400, 900, catalogue=stock), some_vectors(everything)
    trained, case.counts = case.counts, case.counts.reindex(stock, fill_value=1)
    result = retrieved(case.queries, vectors, "dot", k=5, prior=0.5).iloc[0]
    assert case.queries.new[case.queries.wanted.indices].any()

    def scores(key):
        near = dense.nearness(vectors, case.given[key], stock, "dot")
        return (
            near
            if near is None
            else (near - np.nanmean(near)) / np.nanstd(near) + np.log(case.counts.to_numpy()) / 2
        )

    case.check(result, scores)
    # A baseline still learns from the items that are out of stock.
    similarity = (case.train.T @ case.train) / (np.sqrt(np.outer(trained, trained)) + 4)
    similarity = similarity.reindex(columns=stock, fill_value=0)
    knn = case.baseline("item_knn", shrink=4, neighbours=10_000)
    case.check(knn, lambda key: similarity.loc[list(case.given[key])].sum().to_numpy().round(12), top=False)


@pytest.mark.parametrize(("baskets", "items"), [(200, 60), (50, 300)])
def test_ease_scores_a_given_item_by_the_other_given_items_alone(baskets, items):
    queries = Case(baskets, items, repeats=True).queries
    matrix, given = queries.train.toarray().astype(float), queries.given[:, : len(queries.counts)]
    inverse = np.linalg.inv(matrix.T @ matrix + 7 * np.eye(matrix.shape[1]))
    scores = ease(queries, given, Ease(penalty=7))[0](slice(0, 40))
    np.testing.assert_allclose(
        scores, given @ (np.eye(len(inverse)) - inverse / inverse.diagonal()), atol=1e-5
    )


def test_chance_is_what_equal_vectors_score_when_some_items_have_none():
    equal = some_vectors(CASE.queries.items) * 0 + 1
    result = retrieved(CASE.queries, equal, "dot", np.ones((len(CASE.queries.keys), 5)), prior=0).iloc[0]
    expected = chance_auc(CASE.queries, result["can_offer"])[0]
    np.testing.assert_allclose(np.nan_to_num(result["matched_auc"]), expected, atol=1e-6)


def test_rare_and_new_items_are_also_ranked_among_themselves_with_no_prior():
    everything = np.array([f"i{item}" for item in range(900)], object)
    case, vectors = Case(400, 900, catalogue=everything), some_vectors(everything)
    ranks = retrieved(case.queries, vectors, "dot", k=50, prior=5)["ranks_among"][0]
    kinds = pd.Series("new", everything).mask(lambda s: s.index.isin(case.counts.index), "rare")
    kinds = kinds.drop(case.counts.index[case.counts > 5])
    found = set()
    for asker, item, rank in zip(case.queries.askers, case.queries.wanted.indices, ranks, strict=True):
        given, item = case.given[case.queries.keys[asker]], case.queries.items[item]
        rivals = kinds.index[kinds == kinds.get(item)].difference(given)
        near = dense.nearness(vectors, given, rivals, "dot")
        top = [] if near is None else list(pd.Series(near, rivals).dropna().nlargest(50).index)
        assert rank == (top.index(item) + 1 if item in top else 0)
        found |= {kinds[item]} if rank else set()
    assert found == {"rare", "new"}


def test_a_model_with_no_vector_for_any_offered_item_finds_nothing():
    new = np.setdiff1d([f"i{item}" for item in range(900)], CASE.counts.index).astype(object)
    results = retrieved(Case(400, 900, catalogue=new).queries, some_vectors(CASE.counts.index), "cosine")
    assert (results["offerable"] == 0).all()
    assert not np.stack(results["ranks"]).any()


def test_ease_is_solved_in_full_only_for_the_penalties_that_a_trial_chose(monkeypatch):
    split = split_baskets(as_interactions(dense.tastes(600, 150)[0], "rows"), Holdout(share=0.5))
    queries, sizes = basket_queries(split.train, split.given, split.wanted), []
    settings = RetrievalSettings(baselines={"ease": Ease.grid})

    def tuned():
        return next(cross_fitted(queries, [retrieve_baselines(queries, settings)], settings, "ndcg"))

    exhaustive = tuned()
    monkeypatch.setattr(baselines, "_QUICK_EASE", 0)
    monkeypatch.setitem(
        baselines._BUILDERS, "ease", lambda *own: sizes.append(own[2].max_items) or ease(*own)
    )
    quick = tuned()
    assert sizes.count(Ease().max_items) in (1, 2)
    assert quick.values["ndcg"].mean() == pytest.approx(exhaustive.values["ndcg"].mean(), abs=0.005)
    assert (quick.label["offerable"], quick.label["tried"]) == (1, exhaustive.label["tried"])


def test_tied_scores_in_lists_break_under_the_seed():
    items = [f"i{item}" for item in range(20)]
    train = {f"b{i}": ["start"] for i in range(500)} | {"all": ["best", *items]}
    split = own_split(dense.rows(train), dense.rows({f"b{i}": ["best", "i0"] for i in range(500)}))
    queries = basket_queries(split.train, split.given, split.wanted)
    lists = dense.rows({key: ["best", *items] for key in queries.keys})
    lists.rows["tied"] = ~lists.rows["item"].isin(["best", "i0"])
    first, again, other = (
        rank_lists(queries, lists, RetrievalSettings(k=21, seed=seed))["ranks"][0] for seed in (0, 0, 1)
    )
    assert (first[::2] == 1).all()
    assert first[1::2].mean() == pytest.approx(11.5, abs=1)
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(("others", "missed", "sampled"), [(29, 0, True), (29, 10, False), (400, 0, False)])
def test_short_lists_that_hold_every_wanted_item_are_sampled_candidates(others, missed, sampled):
    random, catalogue = np.random.default_rng(0), CASE.queries.catalogue
    lists = {
        key: random.permutation(
            [*(wanted if number >= missed else ()), *random.choice(catalogue, others, False)]
        )
        for number, (key, wanted) in enumerate(CASE.wanted.items())
    }
    result = rank_lists(CASE.queries, dense.rows(lists), RetrievalSettings(k=5))
    assert bool(result["leak"][0]) == sampled
