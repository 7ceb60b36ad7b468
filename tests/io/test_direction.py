"""Directed graphs: the note that they were made undirected, and vectors that keep linked nodes apart."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.io.vectors.matching import match
from hopscope.io.vectors.objects import as_vectors


def network_of(edges):
    return as_network(pd.DataFrame(edges, columns=["source", "target"]))


def says_directed(network):
    return any("made undirected" in note for note in network.notes)


def test_a_directed_list_without_a_mark_or_a_reciprocal_arc_gets_a_note(shared):
    folder = shared / "data" / "formats"
    assert says_directed(read_graph([folder / "p2p-Gnutella08.edgelist"]))
    for name in ("europe-airports.edgelist", "karate.edgelist", "asoiaf-all-edges.csv"):
        assert not says_directed(read_graph([folder / name]))


def test_an_undirected_list_gets_no_note_however_its_ends_are_ordered():
    edges = np.array(nx.barabasi_albert_graph(500, 3, seed=0).edges)
    for listed in (edges, edges[:, ::-1], np.random.default_rng(0).permuted(edges, axis=1)):
        assert not says_directed(network_of(listed))


@pytest.mark.parametrize("shuffled", [False, True])
def test_vectors_by_level_of_a_hierarchy_belong_to_their_own_nodes(shuffled):
    random, tree = np.random.default_rng(0), nx.bfs_tree(nx.balanced_tree(3, 6), 0)
    edges, levels = np.array(list(nx.edge_dfs(tree))), nx.shortest_path_length(tree, 0)
    values = random.normal(size=(7, 16))[[levels[node] for node in sorted(tree)]]
    vectors = as_vectors(pd.DataFrame(values + 0.3 * random.normal(size=values.shape)))
    assert not match(network_of(random.permutation(edges) if shuffled else edges), vectors).notes
