import numba
import numpy as np
import pytest

from hopscope.models.base import WalkSettings
from hopscope.models.theorem import directed_version
from hopscope.models.walks import deepwalk, node2vec
from hopscope.models.walks.pecanpy_steps import choose, pecanpy
from hopscope.models.walks.sampling import make_walks, write_walks
from tests.models.graphs import as_network, grouped_network

# A triangle 0-1-2 with a tail 2-3-4: from 2, having come from 0, a step can return, stay near or move away.
WEIGHTS = np.array([[0, 1, 4, 0, 0], [1, 0, 2, 0, 0], [4, 2, 0, 3, 0], [0, 0, 3, 0, 0.5], [0, 0, 0, 0.5, 0]])
KITE = as_network(WEIGHTS)


def walk(network, seed=0, **settings):
    return make_walks(network, WalkSettings(**settings), seed)


def assert_drawn_from(nodes, weights):
    chances = weights / weights.sum()
    observed = np.bincount(nodes, minlength=len(weights)) / len(nodes)
    assert (abs(observed - chances) <= 4 * np.sqrt(chances * (1 - chances) / len(nodes))).all()


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 1), (1, 4), (4, 0.25)])
def test_steps_follow_the_weights_and_the_bias(p, q):
    walks = walk(KITE, walks_per_node=2000, walk_length=20, p=p, q=q)
    for start in range(5):
        assert_drawn_from(walks[walks[:, 0] == start, 1], WEIGHTS[start])
    for before, here in np.argwhere(WEIGHTS):
        bias = np.where(WEIGHTS[before] > 0, 1.0, 1 / q)
        bias[before] = 1 / p
        following = walks[:, 2:][(walks[:, :-2] == before) & (walks[:, 1:-1] == here)]
        assert_drawn_from(following, WEIGHTS[here] * bias)


@pytest.mark.parametrize("q", [1, 2])
@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_every_node_starts_its_walks_and_every_step_is_an_edge(q, scale):
    network = as_network(grouped_network(200).adjacency * scale)
    walks = walk(network, walks_per_node=3, q=q)
    np.testing.assert_array_equal(np.bincount(walks[:, 0]), np.full(200, 3))
    assert (network.adjacency.toarray()[walks[:, :-1], walks[:, 1:]] > 0).all()


def test_a_draw_past_the_rounded_total_takes_the_last_neighbour():
    assert choose(np.array([0.5, 0.25, 0.2499]), 0.99999) == 2


@pytest.mark.parametrize(("mode", "p", "q"), [("PreCompFirstOrder", 1, 1), ("SparseOTF", 0.5, 4)])
def test_walks_are_pecanpys_own(mode, p, q):
    graph = getattr(pecanpy, mode)(p=p, q=q, random_state=7)
    graph.set_node_ids([str(node) for node in range(5)])
    graph.indptr = KITE.adjacency.indptr.astype(np.uint32)
    graph.indices = KITE.adjacency.indices.astype(np.uint32)
    graph.data = KITE.adjacency.data.astype(np.float32)
    graph._random_walks = numba.njit(graph._random_walks.py_func)  # its parallel form does not repeat
    theirs = np.array(graph.simulate_walks(num_walks=4, walk_length=29), dtype=np.uint32)
    for walker in ("compiled", "pecanpy"):
        ours = walk(KITE, seed=7, walks_per_node=4, walk_length=30, p=p, q=q, walker=walker)
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 1), (3, 1), (1e-6, 1), (1e6, 1), (1, 4), (3, 0.3)])
@pytest.mark.parametrize("kind", ["weighted", "whole weights", "unweighted", "directed"])
def test_both_walkers_take_the_same_walks(kind, p, q):
    adjacency = grouped_network(200).adjacency.copy()
    if kind == "whole weights":  # ties, where a rounding could pair the aliases otherwise
        adjacency.data = np.ceil(4 * adjacency.data / adjacency.data.max())
    elif kind == "unweighted":
        adjacency.data[:] = 1
    elif kind == "directed":
        adjacency = directed_version(adjacency, 0)
    walks = [
        walk(as_network(adjacency), seed=3, p=p, q=q, walker=walker) for walker in ("compiled", "pecanpy")
    ]
    np.testing.assert_array_equal(*walks)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (2, 1), (1, 2)])
def test_a_memory_mapped_file_gets_the_same_walks_in_any_number_of_pieces(p, q, tmp_path, monkeypatch):
    expected = walk(KITE, p=p, q=q)
    monkeypatch.setattr("hopscope.models.walks.sampling._STEPS_PER_REPORT", 350)
    out = np.lib.format.open_memmap(tmp_path / "walks.npy", "w+", np.uint32, expected.shape)
    write_walks(KITE, WalkSettings(p=p, q=q), 0, out)
    out.flush()
    np.testing.assert_array_equal(np.load(tmp_path / "walks.npy"), expected)
    assert not np.array_equal(walk(KITE, seed=1, p=p, q=q), expected)


def test_numpys_global_generator_is_left_alone():
    before = np.random.get_state()  # noqa: NPY002
    walk(KITE, seed=123)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


def test_a_dead_end_is_refused():
    with pytest.raises(ValueError, match="an edge to leave by"):
        walk(as_network(np.triu(WEIGHTS)))


def test_models_share_walks_when_only_training_differs():
    shared = deepwalk.Params(window=2, epochs=1).walk_settings()
    assert node2vec.Params(p=1, q=1).walk_settings().model_dump_json() == shared.model_dump_json()
    assert node2vec.Params(q=4, walk_length=20).walk_settings() == WalkSettings(q=4, walk_length=20)
    assert node2vec.Params(q=4, walker="pecanpy").walk_settings() == WalkSettings(q=4, walker="pecanpy")
