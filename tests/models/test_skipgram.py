import numpy as np
import pytest
from scipy.special import expit

from hopscope.core.errors import InputError
from hopscope.core.lanes import aligned_zeros
from hopscope.models.base import Training
from hopscope.models.walks import deepwalk
from hopscope.models.walks.params import SkipGramParams
from hopscope.models.walks.sampling import make_walks
from hopscope.models.walks.skipgram import train
from hopscope.models.walks.skipgram_compiled import noise_table
from hopscope.models.walks.skipgram_kernel import DRAW_LAG, GROUP, PRODUCT_LIMIT, TEAM, train_on_walks
from tests.models.graphs import embed, grouped_network, share_nearest_in_own_group

NETWORK = grouped_network(90)
either_trainer = pytest.mark.parametrize("trainer", ["gensim", "compiled"])


def train_plainly(nodes, contexts, walks, reaches, negatives, rates):
    for token, (w, i) in enumerate(np.ndindex(walks.shape)):
        centre, reach = walks[w, i], reaches[w, i]
        window = np.concatenate([walks[w, max(0, i - reach) : i], walks[w, i + 1 : i + 1 + reach]])
        teams = np.split(window, range(TEAM, len(window), TEAM))
        draws = negatives.take(token - DRAW_LAG * np.arange(len(teams)), axis=0, mode="wrap")
        all_targets = np.insert(draws, 0, centre, axis=1)
        for first in range(0, all_targets.shape[1], GROUP):
            groups = list(zip(teams, all_targets[:, first : first + GROUP], strict=True))
            products = [nodes[team] @ contexts[targets].T for team, targets in groups]
            for (team, targets), product in zip(groups, products, strict=True):
                is_positive = first + np.arange(len(targets)) == 0
                learns = (is_positive | (targets != centre)) & (abs(product) < PRODUCT_LIMIT)
                steps = rates[w] * (is_positive - expit(product)) * learns
                before = nodes[team]
                for target, step in zip(targets, steps.T, strict=True):
                    for node, vector, size in zip(team, before, step, strict=True):
                        nodes[node] += size * contexts[target]
                        contexts[target] += size * vector


@pytest.mark.parametrize(("dimensions", "draws"), [(128, 5), (5, 1), (40, 6), (16, 14)])
def test_kernel_matches_the_plain_update(dimensions, draws):
    rng = np.random.default_rng(0)
    start = rng.normal(0, 0.6, (2, 12, dimensions)).astype(np.float32)
    walks = rng.integers(12, size=(4, 15), dtype=np.uint32)  # so few nodes that windows and draws repeat some
    negatives = rng.integers(12, size=(walks.size, draws), dtype=np.uint32)
    work = walks, rng.integers(1, 20, walks.shape), negatives, np.linspace(0.03, 0.01, 4)

    expected = start.astype(np.float64)
    train_plainly(*expected, *work)
    matrices = [aligned_zeros(12, dimensions) for _ in start]
    for matrix, values in zip(matrices, start, strict=True):
        matrix[:, :dimensions] = values
    train_on_walks(*matrices, *work)

    assert abs(expected - start).max() > 0.1
    np.testing.assert_allclose(np.array(matrices)[:, :, :dimensions], expected, atol=1e-4)
    assert not np.array(matrices)[:, :, dimensions:].any()


def test_noise_follows_visits_to_the_power_three_quarters_even_for_rare_nodes():
    rng = np.random.default_rng(0)
    tables = np.concatenate([noise_table(np.array([16, 1, 10_000, 81]), rng) for _ in range(5000)])
    np.testing.assert_allclose(
        np.bincount(tables) / len(tables), np.array([8, 1, 1000, 27]) / 1036, rtol=0.15
    )


@pytest.mark.parametrize("shrink_windows", [True, False])
def test_the_trainers_differ_no_more_than_two_gensim_seeds(shrink_windows):
    params = SkipGramParams(dimensions=16, epochs=6, window=3, shrink_windows=shrink_windows)
    walks = make_walks(NETWORK, params.walk_settings(), 0)

    def products(trainer, seed):
        nodes, contexts = train(
            Training(NETWORK, seed, walks), params.model_copy(update={"trainer": trainer})
        )
        return nodes @ contexts.T

    first = products("gensim", 0)
    between_seeds = abs(products("gensim", 1) - first).mean()
    assert abs(products("compiled", 1) - first).mean() < 1.1 * between_seeds


def test_long_training_leaves_nodes_and_contexts_as_long_as_gensim_does():
    # The products can agree while length drifts from one matrix to the other, which changes distances.
    params = SkipGramParams(dimensions=16, epochs=10)
    walks = make_walks(NETWORK, params.walk_settings(), 0)
    gensim, compiled = (
        train(Training(NETWORK, 0, walks), params.model_copy(update={"trainer": trainer}))
        for trainer in ("gensim", "compiled")
    )
    np.testing.assert_allclose(
        np.linalg.norm(compiled, axis=(1, 2)), np.linalg.norm(gensim, axis=(1, 2)), rtol=0.03
    )


@either_trainer
def test_training_reads_the_given_walks_from_a_read_only_file(trainer, tmp_path):
    # These walks keep to five groups, where the network has three.
    rng = np.random.default_rng(0)
    walks = 5 * rng.integers(18, size=(900, 20)) + rng.integers(5, size=(900, 1))
    np.save(tmp_path / "walks.npy", walks.astype(np.uint32))
    training = Training(NETWORK, 0, np.load(tmp_path / "walks.npy", mmap_mode="r"))
    params = deepwalk.Params(dimensions=8, epochs=2, walk_length=20, trainer=trainer)
    assert share_nearest_in_own_group(deepwalk.embed(training, params).vectors, groups=5) == 1


@either_trainer
def test_two_threads_learn_the_groups(trainer):
    vectors = embed("deepwalk", NETWORK, dimensions=8, epochs=2, window=4, threads=2, trainer=trainer).vectors
    assert share_nearest_in_own_group(vectors) > 0.9


@either_trainer
@pytest.mark.parametrize("rate", [0.5, 1])
def test_divergence_is_an_error(trainer, rate):
    with pytest.raises(InputError, match=r"diverged.*`learning_rate`"):
        embed("deepwalk", NETWORK, dimensions=8, epochs=3, learning_rate=rate, trainer=trainer)


@pytest.mark.parametrize(("objective", "trainer"), [("negative", "compiled"), ("softmax", "gensim")])
def test_the_default_trainer_is_the_compiled_one_where_it_applies(objective, trainer):
    default = embed("deepwalk", NETWORK, dimensions=8, objective=objective).vectors
    named = embed("deepwalk", NETWORK, dimensions=8, objective=objective, trainer=trainer, epochs=2).vectors
    np.testing.assert_array_equal(default, named)
    assert share_nearest_in_own_group(default) > 0.9
