"""prone and fastrp on the synthetic networks: their speed beside DeepWalk's, and their memory."""

import time

import numpy as np

from hopscope.models import registry
from hopscope.models.base import Training
from hopscope.models.walks.sampling import write_walks
from tests.benchmarks.synthetic import planted_network

MODELS = {"deepwalk": {"trainer": "compiled", "epochs": 1}, "prone": {}, "fastrp": {}}


def fast_models_60k():
    """CPU seconds on 60,000 nodes and 3 million edges. DeepWalk's include its walks, but no compiling."""
    _seconds(planted_network(1_000, 10_000), "deepwalk")
    network = planted_network(60_000, 3_000_000)
    seconds = {method: _seconds(network, method) for method in MODELS}
    ratios = {
        f"{method}_times_as_fast": seconds["deepwalk"] / seconds[method] for method in ("prone", "fastrp")
    }
    return {f"{method}_cpu_seconds": value for method, value in seconds.items()} | ratios


def prone_million():
    return {"cpu_seconds": _seconds(planted_network(1_000_000, 20_000_000), "prone")}


def fastrp_million():
    return {"cpu_seconds": _seconds(planted_network(1_000_000, 20_000_000), "fastrp")}


def _seconds(network, method):
    model, start, walks = registry.load(method), time.process_time(), None
    params = model.Params(**MODELS[method])
    if settings := params.walk_settings():
        walks = np.empty((len(network.ids) * settings.walks_per_node, settings.walk_length), np.uint32)
        write_walks(network, settings, 0, walks)
    vectors = model.embed(Training(network, 0, walks), params).vectors
    seconds = time.process_time() - start
    assert np.isfinite(vectors).all()
    return seconds
