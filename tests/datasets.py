"""The real networks of the reference data, built as the workflow builds them."""

import json
from functools import cache
from pathlib import Path

import yaml

from hopscope.config.datasets import KINDS
from hopscope.data.baskets import filtered_baskets
from hopscope.data.build import filter_degrees, pairs_from_baskets
from hopscope.data.funnel import Funnel
from hopscope.pipeline.inputs import read_interactions

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"


def golden_values():
    return json.loads((SHARED / "golden.json").read_text())


@cache
def golden_network(name):
    keys = yaml.safe_load((SHARED / "examples" / "golden.yaml").read_text())["datasets"][name]
    dataset, funnel = KINDS[keys["kind"]](**keys), Funnel()
    baskets = filtered_baskets(
        read_interactions([ROOT / keys["path"]], dataset, None, funnel), dataset, funnel
    )
    return filter_degrees(pairs_from_baskets(baskets, dataset.min_count, funnel), dataset, funnel)[0]


@cache
def svd_vectors(network, dimensions=128):
    from hopscope.models.base import Training
    from hopscope.models.matrices import svd

    return svd.embed(Training(network, seed=0), svd.Params(dimensions=dimensions)).vectors
