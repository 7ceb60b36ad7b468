import warnings
from dataclasses import replace
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.io.provenance import Provenance
from hopscope.report.markup import Column, Table
from hopscope.report.sections import Section
from hopscope.uses.page import render_report
from tests.recommending.dense import tastes
from tests.report.examples import HOSTILE, LONG_NAMES


@pytest.fixture(scope="session")
def reading():
    """Two models under two distances, with hostile names for models, nodes and groups."""
    graph = nx.les_miserables_graph()
    ids = [f"{HOSTILE[index % len(HOSTILE)]} {name}" for index, name in enumerate(graph)]
    rows = nx.to_numpy_array(graph)
    embeddings = {
        "<script>": rows + np.eye(len(rows)),
        "$x_1$": np.random.default_rng(0).normal(size=(77, 8)),
    }
    renamed = nx.relabel_nodes(graph, dict(zip(graph, ids, strict=True)))
    return hopscope.compare(renamed, embeddings, ids=ids, distance=["cosine", "dot"], bootstrap=50)._outcome


@pytest.fixture(scope="session")
def study(reading):
    return SimpleNamespace(**reading.tables)


@pytest.fixture(scope="session")
def html(reading):
    """With all three uses, and names that differ only in their middle."""
    data, places = tastes(150, 60)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), places.index)
    embeddings = dict(zip(LONG_NAMES, (places, noise), strict=True))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        train, test, _ = hopscope.split(data, share=0.5)
        retrieval = hopscope.evaluate(train, test, embeddings, baselines={"popularity": {}})
        breadth = hopscope.diversity(data, embeddings)
    nodes = reading.tables["nodes"]
    groups = np.where(nodes["degree"] > 10, "<i>hubs", "rest")
    uses = {
        "reading": replace(reading, tables={**reading.tables, "nodes": nodes.assign(group=groups)}),
        "recommending": retrieval._outcome,
        "diversity": breadth._outcome,
    }
    made_from = Provenance(
        "name: </pre><script>alert(1)</script>\n", {"numpy": "2.0"}, {"<b>.csv": "ab" * 32}, ["Set `<key>`."]
    )
    texts = [Column(heading, ["; ".join(HOSTILE * 2)], is_text=True) for heading in ("was near", "now near")]
    wordy = Table("Neighbours", [Column("node", ["a"], is_text=True), Column("fall", ["0.5"]), *texts])
    return render_report({"graph": uses}, made_from, appendix=[Section("Changes", [wordy])])


@pytest.fixture(scope="session")
def two_datasets(reading, tmp_path_factory):
    """The file of a page that opens on a table."""
    outcomes = {name: {"reading": replace(reading, dataset=name)} for name in ("one", "two")}
    file = tmp_path_factory.mktemp("page") / "report.html"
    file.write_text(render_report(outcomes, Provenance("", {}, {})), encoding="utf-8")
    return file
