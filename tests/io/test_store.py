import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from scipy import sparse

from hopscope import InputError
from hopscope.core.network import Network
from hopscope.data.build import filter_degrees, pairs_from_graph
from hopscope.data.funnel import Funnel
from hopscope.data.settings import DegreeFilter
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.io.store import files
from hopscope.io.store.networks import load_network, save_network
from hopscope.io.store.text_files import write_edge_list, write_word2vec
from hopscope.io.vectors.matching import match
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.readers import read_vectors
from tests.graphs import from_edges

IDS = np.array(["#1", "007", "A, B", "NA"], object)
NETWORK = Network(IDS, sparse.csr_array(from_edges((0, 1, 0.1), (1, 2, 1 / 3), (2, 3, 5))))
VECTORS = np.random.default_rng(0).standard_normal((4, 3)).astype(np.float32)


def test_a_network_opens_in_scipy_too(tmp_path):
    save_network(tmp_path / "n.npz", NETWORK)
    np.testing.assert_array_equal(sparse.load_npz(tmp_path / "n.npz").toarray(), NETWORK.adjacency.toarray())
    assert list(load_network(tmp_path / "n.npz").ids) == list(IDS)


@pytest.mark.parametrize(
    ("save", "load", "name"),
    [
        (lambda path: files.save_arrays(path, a=[1]), files.load_arrays, "a.npz"),
        (lambda path: files.save_table(path, pd.DataFrame({"a": [1]})), files.load_table, "a.parquet"),
        (lambda path: files.save_record(path, {"a": [1]}), files.load_record, "a.json"),
    ],
)
def test_files_of_a_later_format_are_refused(tmp_path, monkeypatch, save, load, name):
    save(tmp_path / name)
    assert list(load(tmp_path / name)["a"]) == [1]
    monkeypatch.setattr(files, "FORMAT_VERSION", 99)
    save(tmp_path / name)
    with pytest.raises(InputError, match=r"format version 99.*Upgrade"):
        load(tmp_path / name)


def test_a_filtered_matrix_still_takes_vectors_by_row(tmp_path):
    graph = as_network(from_edges((0, 2), (2, 3), (3, 4), (2, 4)))
    save_network(
        tmp_path / "n.npz", filter_degrees(pairs_from_graph(graph, Funnel()), DegreeFilter(), Funnel())[0]
    )
    matched = match(load_network(tmp_path / "n.npz"), as_vectors(np.arange(5.0)[:, None]))
    assert matched.values.ravel().tolist() == [2, 3, 4]


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    files.save_arrays(tmp_path / "a.npz", a=[1])
    with pytest.raises(ValueError, match="allow_pickle"):
        files.save_arrays(tmp_path / "a.npz", a=[2], b=IDS)
    assert [path.name for path in tmp_path.iterdir()] == ["a.npz"]
    assert list(files.load_arrays(tmp_path / "a.npz")["a"]) == [1]


def test_exports_read_back_exactly(tmp_path):
    write_edge_list(tmp_path / "n.csv", NETWORK)
    write_word2vec(tmp_path / "v.emb", as_vectors(VECTORS, ids=IDS))
    network, vectors = read_graph([tmp_path / "n.csv"]), read_vectors(tmp_path / "v.emb")
    assert list(network.ids) == list(vectors.ids) == list(IDS)
    np.testing.assert_array_equal(network.adjacency.toarray(), NETWORK.adjacency.toarray())
    np.testing.assert_array_equal(vectors.values.astype(np.float32), VECTORS)


def test_gensim_reads_exported_vectors(tmp_path):
    write_word2vec(tmp_path / "v.emb", as_vectors(VECTORS[:2], ids=IDS[:2]))
    np.testing.assert_array_equal(KeyedVectors.load_word2vec_format(tmp_path / "v.emb")["007"], VECTORS[1])
