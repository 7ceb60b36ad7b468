"""Whatever way `evaluate` ranks by, `export`, `shrink` and `check` rank by too."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from tests.models.shoppers import trend_followers

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def ndcgs(train, test, model, row, *, given=None, graph=False, **way):
    """The NDCG of an export's lists, of `shrink`'s original and of `check`'s candidate, over the `row`'s."""
    split = {"given": given, "graph": graph}
    top = hopscope.export(train, model, **split, **way).top(20)
    listed = hopscope.evaluate(train, test, lists={"top": top}, baselines={}, **split).table["ndcg"][0]
    shrunk = hopscope.shrink(train, test, model, **split, **way).table["ndcg"][0]
    data = {"graph": train} if graph else {"graph": None, "train": train, "given": given}
    checked = hopscope.check(baseline=model, candidate=model, test=test, **data, **way).table
    return np.array([listed, shrunk, checked.query("measure == 'ndcg'")["candidate"].iloc[0]]) / row["ndcg"]


@pytest.fixture(scope="module")
def dated():
    train, test, given = hopscope.split(trend_followers(rows=5000))
    return train, test, given, hopscope.embed(train, dimensions=4)


def test_the_priors_half_life_is_carried(dated):
    train, test, given, model = dated
    way = {"prior": 2, "half_life": 5}
    row = hopscope.evaluate(train, test, {"m": model.items}, given=given, baselines={}, **way).table.iloc[0]
    assert ndcgs(train, test, model.items, row, given=given, **way) == pytest.approx(1, abs=0.01)
    assert (ndcgs(train, test, model.items, row, given=given, prior=2) < 0.9).all()


def test_a_model_with_weights_is_served_by_them(dated):
    train, test, given, model = dated
    table = hopscope.evaluate(train, test, {"m": model}, given=given, prior=0, baselines={}).table
    assert ndcgs(train, test, model, table[table["served"]].iloc[0], given=given) == pytest.approx(
        1, abs=0.002
    )


@pytest.mark.parametrize("query", ["node", "mean", "user"])
def test_a_directed_graph_is_served_by_each_query(query):
    random = np.random.default_rng(0)
    sources = random.integers(0, 120, 1500)
    arcs = pd.DataFrame({"source": sources, "target": (sources + random.integers(3, 23, 1500)) % 120})
    parts = hopscope.split(arcs.drop_duplicates(), graph=True, directed=True)[:2]
    train, test = (nx.from_pandas_edgelist(part, create_using=nx.DiGraph) for part in parts)
    model = hopscope.embed(train, "svd", graph=True, dimensions=6)
    table = hopscope.evaluate(train, test, {"m": model}, graph=True, prior=0, baselines={}).table
    vectors, way = {"node": (model.items, {}), "mean": (model, {"query": "mean"}), "user": (model, {})}[query]
    row = table[table["query"] == query].iloc[0]
    assert ndcgs(train, test, vectors, row, graph=True, **way) == pytest.approx(1, abs=0.01)
