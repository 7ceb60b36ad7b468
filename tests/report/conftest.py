import warnings
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.comparison.verdicts import verdict_table
from hopscope.io.provenance import Provenance
from hopscope.uses.diversity import sections as diversity
from hopscope.uses.page import render_report
from hopscope.uses.recommending import sections as recommending
from tests.recommending.dense import tastes
from tests.report.examples import HOSTILE, LONG_NAMES


@pytest.fixture(scope="session")
def study():
    """Two models under two distances, with hostile names for models, nodes and groups."""
    graph = nx.les_miserables_graph()
    ids = [f"{HOSTILE[index % len(HOSTILE)]} {name}" for index, name in enumerate(graph)]
    rows = nx.to_numpy_array(graph)
    embeddings = {
        "<script>": rows + np.eye(len(rows)),
        "$x_1$": np.random.default_rng(0).normal(size=(77, 8)),
    }
    renamed = nx.relabel_nodes(graph, dict(zip(graph, ids, strict=True)))
    return hopscope.compare(
        renamed, embeddings, ids=ids, distance=["cosine", "dot"], bootstrap=50
    )._evaluation.study


@pytest.fixture(scope="session")
def html(study):
    """With all three uses, and names that differ only in their middle."""
    data, places = tastes(150, 60)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), places.index)
    embeddings = dict(zip(LONG_NAMES, (places, noise), strict=True))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        train, test, _ = hopscope.split(data, share=0.5)
        retrieval = hopscope.evaluate(train, test, embeddings, baselines={"popularity": {}})
        breadth = hopscope.diversity(data, embeddings)
    scores = pd.DataFrame({"model": LONG_NAMES, "distance": "cosine", "I": [0.7, 0.2]})
    uses = {
        "recommending": recommending.sections(retrieval.table, retrieval.slices, scores),
        "diversity": diversity.sections(breadth),
    }
    others = verdict_table([retrieval.verdict, breadth.verdict]).assign(dataset="graph")
    made_from = Provenance(
        "name: </pre><script>alert(1)</script>\n", {"numpy": "2.0"}, {"<b>.csv": "ab" * 32}, ["Set `<key>`."]
    )
    whole = replace(study, verdicts=pd.concat([study.verdicts, others]))
    return render_report(whole, made_from, {"graph": uses})
