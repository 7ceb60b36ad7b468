"""The measures, against their definitions."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import hopscope
from hopscope.measures.diversity import references
from hopscope.measures.diversity.profiles import profiles_of
from hopscope.measures.diversity.resampling import at_equal_items, halves
from hopscope.measures.diversity.settings import MEASURES
from hopscope.measures.diversity.space import Space, draw_pairs, rank_table
from hopscope.measures.diversity.values import diversity_values
from tests import listeners
from tests.datasets import golden_network, svd_vectors
from tests.rows import as_interactions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")


def gs_of(vectors, shares):
    centroid = shares @ vectors
    return shares @ (vectors @ centroid / np.linalg.norm(vectors, axis=1)) / np.linalg.norm(centroid)


def dense_values(counts, vectors):
    """Every pair, in float64."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines, different = unit @ unit.T, 1 - np.eye(len(unit))
    everyone = np.outer(counts.sum(axis=0), counts.sum(axis=0)) * different
    _, place = np.unique((1 - cosines).round(9), return_inverse=True)
    mass = np.bincount(place.ravel(), everyone.ravel()) / everyone.sum()
    ranks = (np.cumsum(mass) - mass / 2)[place]
    for shares in counts / counts.sum(axis=1, keepdims=True):
        pairs, rooted = np.outer(shares, shares) * different, unit * np.sqrt(shares)[:, None]
        spectrum = np.linalg.svd(rooted, compute_uv=False) ** 2
        means = [np.average(matrix, weights=pairs) for matrix in (1 - cosines, ranks)]
        yield gs_of(vectors, shares), *means, np.exp(stats.entropy(spectrum))


def values(counts, vectors):
    space = Space.of(vectors)
    table = rank_table(space, counts.sum(axis=0), np.random.default_rng(0))
    return diversity_values(sparse.csr_array(counts.astype(np.float32)), space, table).to_numpy()


@pytest.mark.parametrize("kind", ["wide", "narrow", "packed", "tied", "tiny"])
def test_the_measures_follow_their_definitions(kind):
    random = np.random.default_rng(0)
    vectors = {
        "wide": random.standard_normal((60, 80)) * random.lognormal(0, 1, (60, 1)),
        "narrow": random.standard_normal((60, 3)),
        "packed": 1 + 0.03 * random.standard_normal((60, 16)),
        "tied": np.eye(5)[random.integers(5, size=60)],
        "tiny": 1e-60 * random.standard_normal((60, 8)),
    }[kind]
    counts = random.poisson(np.linspace(0.1, 3, 12)[:, None], (12, 60)).astype(float)
    found, expected = values(counts, vectors), np.array(list(dense_values(counts, vectors)))
    np.testing.assert_allclose(found[:, :2], expected[:, :2], atol=1e-5)
    np.testing.assert_allclose(found[:, 2], expected[:, 2], atol=0.005)
    np.testing.assert_allclose(found[:, 3], expected[:, 3], rtol=1e-4)


def test_an_item_on_repeat_does_not_drown_the_others():
    vectors, counts = np.random.default_rng(0).standard_normal((3, 8)), np.array([[1, 1e8, 2], [1, 1, 1]])
    expected = np.array(list(dense_values(counts, vectors)))
    np.testing.assert_allclose(values(counts, vectors)[:, :2], expected[:, :2], atol=1e-5)


def test_an_owner_with_too_many_pairs_is_sampled():
    random = np.random.default_rng(0)
    vectors, counts = random.standard_normal((1100, 6)), random.integers(1, 4, (2, 1100)).astype(float)
    counts[0] *= np.where(vectors[:, 0] > 1, 30, 1)
    expected = np.array(list(dense_values(counts, vectors)))
    assert expected[0, 2] < expected[1, 2] - 0.1
    np.testing.assert_allclose(values(counts, vectors), expected, atol=0.005)


def test_pairs_are_drawn_in_proportion_to_their_plays():
    counts = np.array([8.0, 0, 1, 3])
    plays = sparse.csr_array(np.array([[0, 5, 5, 0], counts]))
    drawn = np.zeros((4, 4))
    np.add.at(drawn, draw_pairs(plays, np.ones(100_000, int), np.random.default_rng(0)), 1e-5)
    expected = np.outer(counts, counts) * (1 - np.eye(4))
    np.testing.assert_allclose(drawn, expected / expected.sum(), atol=0.005)


def test_halves_share_no_item():
    plays = profiles_of(as_interactions(listeners.two_groups(0)[0], "plays")).plays
    first, second = halves(plays, np.random.default_rng(0))
    assert (first + second != plays).nnz == 0
    assert (first * second).nnz == 0
    assert set(np.diff(first.indptr) - np.diff(second.indptr)) == {0, 1}


def test_equal_items_are_the_first_in_a_random_order_of_the_plays():
    # Of plays a, a, b and c, the first two distinct items are b and c once in six orders.
    space, random = Space.of(np.array([[1.0, 0], [0, 1], [0, 1]])), np.random.default_rng(0)
    plays = sparse.csr_array(np.array([[2, 1, 1]] * 1000 + [[5, 0, 0]], np.float32))
    spread = at_equal_items(plays, 2, space, rank_table(space, np.ones(3), random), random)["spread"]
    assert spread.mean() == pytest.approx(5 / 6, abs=0.01)
    assert list(spread.index[spread.isna()]) == [1000]


def test_sessions_and_contexts_are_measured_as_owners_are():
    vectors = pd.DataFrame(np.random.default_rng(0).standard_normal((4, 3)), list("abcd"))
    log = pd.DataFrame(
        {
            "who": ["ann"] * 7 + ["bob"] * 2,
            "what": [*"aabcdxb", *"ab"],
            "when": 1.6e9 + 60 * np.array([0, 1, 2, 100, 101, 200, 300, 0, 1]),
            "how": [*["own"] * 3, *["radio"] * 3, None, "own", "own"],
        }
    )
    result = hopscope.diversity(
        log, {"m": vectors}, columns={"user": "who", "time": "when", "context": "how"}
    )
    a, b, c, d = vectors.to_numpy()
    inside = [gs_of(np.array([a, b]), np.array([2, 1]) / 3), gs_of(np.array([c, d]), np.ones(2) / 2)]
    sessions, contexts = (table[table["owner"] == "ann"] for table in (result.sessions, result.contexts))
    np.testing.assert_allclose(sessions["gs"], [*inside, np.nan, np.nan], atol=1e-6)
    assert list(sessions["coverage"]) == [1, 1, 0, 1]
    assert sessions["start"].iloc[1] == pd.Timestamp(1.6e9 + 6000, unit="s", tz="UTC")
    assert list(contexts["context"]) == ["own", "radio"]
    np.testing.assert_allclose(contexts[["gs", "coverage"]].T, [inside, [1, 2 / 3]], atol=1e-6)
    between = gs_of(np.array([(2 * a + b) / 3, (c + d) / 2, b]), np.ones(3) / 3)
    np.testing.assert_allclose(result.owners["between_sessions"], [between, np.nan], atol=1e-6)
    assert list(result.owners["sessions"]) == [3, 1]
    assert any("1 row has no context" in note for note in result.notes)


def test_blocks_of_sessions_change_nothing(monkeypatch):
    plays = listeners.two_groups(0, users=5)[0].assign(visit=lambda rows: rows.index // 6)
    inputs = {"embeddings": {"m": listeners.noise(0)}, "columns": {"user": 0, "item": 1, "basket": "visit"}}
    whole = hopscope.diversity(plays, **inputs).owners
    monkeypatch.setattr("hopscope.measures.diversity.values._ROWS_PER_BLOCK", 5)
    pd.testing.assert_frame_equal(hopscope.diversity(plays, **inputs).owners, whole, atol=1e-6)
    assert whole["between_sessions"].notna().all()


def test_the_network_is_built_within_its_limit(monkeypatch):
    interactions = as_interactions(listeners.two_groups(0)[0], "plays")
    whole = references.network_of(interactions, seed=0)
    monkeypatch.setattr(references, "MOST_BASKET_ITEMS", 10)
    monkeypatch.setattr(references, "MOST_PAIRS", 2000)
    assert 0 < references.network_of(interactions, seed=0).adjacency.nnz <= 2000 < whole.adjacency.nnz


@pytest.fixture(scope="module")
def radio(shared):
    table = pd.read_csv(shared / "data" / "radio" / "playlists.csv.gz", dtype=str, keep_default_na=False)
    return table[["playlist", "artist"]], golden_network("radio")


def test_radio_matches_the_reference_values(radio, shared):
    plays, network = radio
    expected = json.loads((shared / "uses.json").read_text())["radio"]
    owners = hopscope.diversity(plays, {"svd": pd.DataFrame(svd_vectors(network), network.ids)}).owners
    measured = owners.set_index("owner").dropna(subset="gs").drop(columns="model")
    assert (len(owners), len(measured)) == (expected["owners"], expected["measured"])
    rows = [(measured.loc[owner], own) for owner, own in expected["examples"].items()]
    for found, right in [(measured.mean(), expected["mean"]), *rows]:
        for name, tolerance in {
            "gs": 0.002,
            "spread": 0.002,
            "spread_percentile": 0.01,
            "items": 5e-5,
        }.items():
            assert found[name] == pytest.approx(right[name], abs=tolerance)
        assert found["vendi"] == pytest.approx(right["vendi"], rel=0.01)


def test_folded_rows_of_the_network_rank_owners_as_the_whole_rows_do(radio):
    plays, network = radio
    profiles, owners = profiles_of(as_interactions(plays, "plays")), np.arange(1500)
    rows = references.network_rows(profiles.items, network)
    space, totals = Space.of(rows.toarray()), profiles.plays[owners].sum(axis=0)
    table = rank_table(space, totals * (space.lengths > 0), np.random.default_rng(0))
    exact = diversity_values(space.covered(profiles.plays[owners]), space, table)
    folded = references.reference_values(profiles, owners, rows, seed=0)
    assert rows.shape[1] > 1024
    assert (folded.corrwith(exact, method="spearman")[list(MEASURES)] > 0.99).all()
