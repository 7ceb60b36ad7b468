"""Stored vectors are reused until their model declares a new `revision`, so a change must not go undeclared.

revisions.json has, for each model and revision, a few distances between the vectors that it gives a small
dataset. To declare a change, raise the model's `revision` and add the entry that this test prints. If the
network or the walks changed, raise their rule's `revision` too.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from hopscope.config.datasets import BasketsDataset
from hopscope.data.baskets import filtered_baskets
from hopscope.data.build import filter_degrees, pairs_from_baskets
from hopscope.data.funnel import Funnel
from hopscope.models import registry
from hopscope.models.base import Training
from hopscope.pipeline.inputs import read_interactions
from hopscope.pipeline.training import train
from hopscope.proximity.passes import pair_classes
from hopscope.proximity.settings import ProximitySettings

FOLDER = Path(__file__).parent
VARIANTS = {
    **{method: (method, {}) for method in registry.BUILT_IN if method not in ("content", "blend")},
    "deepwalk, compiled": ("deepwalk", {"trainer": "compiled"}),
    "deepwalk": ("deepwalk", {"trainer": "gensim"}),
    "deepwalk, softmax": ("deepwalk", {"objective": "softmax"}),
    "deepwalk_mf, approximate": ("deepwalk_mf", {"form": "approximate"}),
    "deepwalk_mf, softmax": ("deepwalk_mf", {"objective": "softmax"}),
    "node2vec": ("node2vec", {"p": 0.5, "q": 2, "trainer": "gensim"}),
}


@pytest.fixture(scope="module")
def training():
    dataset, funnel = BasketsDataset(kind="baskets", path="-", degree_filter=False), Funnel()
    interactions = read_interactions([FOLDER / "format1/baskets.csv"], dataset, None, funnel)
    baskets = filtered_baskets(interactions, dataset, funnel)
    network, _ = filter_degrees(pairs_from_baskets(baskets, dataset.min_count, funnel), dataset, funnel)
    return Training(network, 0, baskets=baskets, classes=pair_classes(network, ProximitySettings()))


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_model_gives_what_its_revision_gave(training, variant):
    method, values = VARIANTS[variant]
    kind = registry.load(method).Params
    short = {key: value for key, value in {"epochs": 2, "steps": 20}.items() if key in kind.model_fields}
    params = kind(dimensions=5, **short, **values)
    found = pdist(train(method, params, training).vectors[:20:4].astype(float))
    defaults = kind().model_dump(mode="json")
    entry = {"defaults": defaults, "distances": [float(f"{value:.5g}") for value in found]}
    name = f"{variant}, revision {params.revision}"
    expected = json.loads((FOLDER / "revisions.json").read_text()).get(name)
    assert expected, f'Add "{name}": {json.dumps(entry)}'
    assert expected["defaults"].items() <= defaults.items()
    np.testing.assert_allclose(found, expected["distances"], rtol=2e-3)
