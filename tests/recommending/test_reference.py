"""Against the values of a separate dense implementation, in the reference data's uses.json."""

import json

import numpy as np
import pandas as pd
import pytest

from hopscope import evaluate
from hopscope.data.baskets import Baskets
from hopscope.models.base import Training
from hopscope.models.baskets import pure_svd
from tests.rows import as_interactions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def check(row, expected, many_ties=False):
    assert row["queries"] == expected["queries"]
    for column in ("recall", "ndcg", "matched_auc"):
        assert row[column] == pytest.approx(expected[column], abs=0.01 if many_ties else 0.002), column
    assert row["catalogue_share"] == pytest.approx(expected["catalogue_share"], abs=0.01)


def test_citeulike(shared):
    expected = json.loads((shared / "uses.json").read_text())["citeulike"]
    train, test = (
        pd.read_csv(shared / "data" / "citeulike" / f"{name}.csv.gz") for name in ("train", "test")
    )
    rows = as_interactions(train, "train")
    baskets = Baskets(rows.ids("item"), rows.counts(), None, None)
    svd = pure_svd.embed(
        Training(None, 0, baskets=baskets), pure_svd.Params(dimensions=expected["dimensions"])
    )

    def table(**options):
        return evaluate(train, test, {"pure_svd": svd.vectors}, ids=svd.ids, k=expected["k"], **options).table

    baselines = {"popularity": {}, "item_knn": {}, "ease": {"penalty": expected["penalty"]}}
    plain = table(prior=0, distance=["dot", "cosine", "euclidean"], baselines=baselines)
    assert len(plain) == 6
    for _, row in plain.iterrows():
        check(row, expected[row["model"] if row["baseline"] else f"pure_svd {row['distance']}"])
    check(table(prior=0.5, baselines={}).iloc[0], expected["pure_svd cosine, prior 0.5"])


def test_politician(shared):
    expected = json.loads((shared / "uses.json").read_text())["politician"]
    edges, vectors = (
        pd.read_csv(shared / "data" / "formats" / f"politician_{name}.csv") for name in ("edges", "embedding")
    )
    held = np.arange(len(edges)) % 10 == 9
    result = evaluate(edges[~held], edges[held], {"file": vectors.to_numpy()}, graph=True, prior=0)
    rows = result.table.set_index("model")
    check(rows.loc["file"], expected["file cosine"])
    for baseline in ("popularity", "resource_allocation"):
        check(rows.loc[baseline], expected[baseline], many_ties=True)
    assert rows.loc["file", "seen"]
