"""The workflow's export of the recommending verdict's pick."""

import json

import numpy as np
import pandas as pd

import hopscope
from tests.guarding.shop import ROWS, stored
from tests.workflows import Project


def test_the_pick_is_exported_as_trained_on_all_rows(tmp_path):
    rows = ROWS.assign(time=1_600_000_000 + 3600 * np.random.default_rng(0).permutation(len(ROWS)))
    rows.to_csv(tmp_path / "rows.csv", index=False)
    holdout = {"baselines": {"popularity": {}}, "prior": 0.5, "half_life": 90}
    shop = {
        "kind": "baskets",
        "path": "rows.csv",
        "columns": {"basket": "user", "item": "film"},
        "fresh": False,
    }
    config = {"export": True, "datasets": {"shop": shop | {"holdout": holdout}}}
    project = Project(tmp_path)
    project.run(
        config | {"models": {"pure": {"method": "pure_svd", "dimensions": 4}}},
        "results/serving/shop/.files.hopscope",
    )

    folder = tmp_path / "results/serving/shop"
    record = json.loads((folder / "query.json").read_text())
    assert (record["model"], record["prior"], record["half_life"]) == ("pure", 0.5, 90)
    assert record["embedding"].startswith("embeddings/shop/")
    trained = np.load(tmp_path / "results" / record["embedding"])
    vectors = pd.DataFrame(
        np.vstack([trained["vectors"], trained["extra_vectors"]]), [*trained["ids"], *trained["extra_ids"]]
    )
    expected = hopscope.export(rows, vectors, prior=0.5, half_life=90)
    for name in ("items", "queries"):
        found, frame = stored(folder / f"{name}.parquet"), getattr(expected, name)
        assert list(found.index) == list(frame.index)
        np.testing.assert_allclose(found, frame, atol=1e-5)
