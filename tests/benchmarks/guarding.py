"""Seeded trials of `check`, `threshold` and the ordinal embedding, on real networks."""

import time
import warnings
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import ortho_group

import hopscope
from hopscope.io.graphs.readers import read_graph
from hopscope.models.base import Training
from hopscope.models.ordinal import model as ordinal
from hopscope.uses.guarding.changes import placements
from hopscope.uses.guarding.regressions import STATUSES, Paired, compare_slices, node_slices
from tests.datasets import SHARED, golden_network, svd_vectors
from tests.models.graphs import embed

NETWORKS = ("radio", "movies", "politician")
SHORT_DEEPWALK = {"trainer": "compiled", "dimensions": 32, "epochs": 2, "walk_length": 20, "window": 5}


@cache
def _network(name):
    if name == "politician":
        return read_graph([SHARED / "data/formats/politician_edges.csv"])
    return golden_network(name)


def _groups(name):
    """Genres, or for politician, which has no labels, its communities."""
    network = _network(name)
    if name == "radio":
        groups = pd.read_csv(SHARED / "data/radio/artists.csv", index_col=0, keep_default_na=False)["genre"]
    elif name == "movies":
        lines = (SHARED / "data/movietweetings/movies.dat").read_text().splitlines()
        groups = pd.Series({line.split("::")[0]: line.split("::")[2].split("|")[0] for line in lines})
    else:
        import networkx

        found = networkx.community.louvain_communities(
            networkx.from_scipy_sparse_array(network.adjacency), seed=0
        )
        groups = pd.Series({network.ids[node]: f"c{i}" for i, nodes in enumerate(found) for node in nodes})
    return groups.replace("", None).reindex(network.ids)


def _swapped(vectors, share, random):
    rows, swapped = random.permutation(len(vectors))[: round(share * len(vectors))], vectors.copy()
    swapped[rows] = vectors[np.roll(rows, 1)]
    return swapped


def _with_noise(vectors, rows, random):
    noisy = vectors.copy()
    noisy[rows] = vectors.std() * random.standard_normal(noisy[rows].shape)
    return noisy


def _false_alarms(classes, seeds, groups):
    """The shares of 200 random choices of baselines and a candidate that fail, and that are undecided."""
    placed = np.array([placements(classes, vectors, "cosine") for vectors in seeds])
    slices, random, figures = node_slices(classes.network.degrees, groups), np.random.default_rng(0), {}

    def worst(count):
        *baselines, candidate = random.permutation(placed)[: count + 1]
        table = compare_slices([Paired("placement", np.array(baselines), candidate, slices)], None)
        return min(table["status"], key=STATUSES.index)

    for count in (1, 3):
        found = np.array([worst(count) for _ in range(200)])
        figures |= {f"{status}_{count}_baselines": np.mean(found == status) for status in STATUSES[:2]}
    return figures


def _trials(name):
    """1 where `check` does as it should. Faults are put in a new seed, and checked against three others."""
    network, groups, random = _network(name), _groups(name), np.random.default_rng(0)
    classes = hopscope.proximities(network.adjacency, ids=network.ids)
    seeds = [embed("deepwalk", network, seed, **SHORT_DEEPWALK).vectors for seed in range(200, 223)]

    def check(baseline, candidate, groups=groups):
        return hopscope.check(classes, baseline, candidate, ids=network.ids, groups=groups)

    figures = {"groups": groups.nunique()}
    figures["rotation_passes"] = check(seeds[0], seeds[0] @ ortho_group.rvs(32, random_state=0)).passed
    figures["float16_passes"] = check(seeds[0], seeds[0].astype(np.float16)).passed
    reseeds = [check(seeds[:3], candidate) for candidate in seeds[3:]]
    figures["tolerance_from_3_baselines"] = reseeds[0].table["tolerance"][0]
    figures["of_20_reseeds_pass_3_baselines"] = sum(result.passed for result in reseeds)
    figures |= _false_alarms(classes, seeds, groups)
    noisier = [embed("fastrp", network, seed, dimensions=32).vectors for seed in range(200, 210)]
    figures |= {f"fastrp_{key}": value for key, value in _false_alarms(classes, noisier, groups).items()}

    sizes = groups.value_counts()
    group = (sizes - 0.03 * len(groups)).abs().idxmin()
    lowest = np.argsort(network.degrees, kind="stable")[: len(groups) // 4]
    second = (sizes.drop(group) - 0.03 * len(groups)).abs().idxmin()
    seven = np.flatnonzero(groups == sizes.index[0])[random.permutation(sizes.iloc[0])[:7]]
    with_seven = groups.mask(np.isin(np.arange(len(groups)), seven), "seven")
    faults = {
        "5%_swapped": (_swapped(seeds[3], 0.05, random), []),
        "1%_swapped": (_swapped(seeds[3], 0.01, random), []),
        "noise_in_lowest_quarter": (_with_noise(seeds[3], lowest, random), ["lowest quarter"]),
        "noise_in_one_group": (_with_noise(seeds[3], (groups == group).to_numpy(), random), [group]),
        "noise_in_two_groups": (
            _with_noise(seeds[3], groups.isin([group, second]).to_numpy(), random),
            [group, second],
        ),
        "noise_in_a_group_of_seven": (_with_noise(seeds[3], seven, random), ["seven"]),
        "ids_shifted_by_one": (np.roll(seeds[3], 1, axis=0), []),
    }
    for fault, (candidate, places) in faults.items():
        own = with_seven if places == ["seven"] else groups
        result, outcomes = (
            check(seeds[:3], candidate, own),
            [check(one, candidate, own).outcome for one in seeds[:3]],
        )
        figures |= {
            f"{fault}_of_3_single_baselines_{key}": outcomes.count(key) for key in ("failed", "passed")
        }
        named = {name.partition(" by degree")[0] for name in result.culprits}
        figures[f"{fault}_change"] = result.table["change"][0]
        figures[f"{fault}_fails"] = result.outcome == "failed"
        figures[f"{fault}_culprits_missed"] = len(set(places) - named)
        figures[f"{fault}_others_blamed"] = len(named - set(places))
    return {key: float(value) for key, value in figures.items()}


def check_radio():
    return _trials("radio")


def check_movies():
    return _trials("movies")


def check_politician():
    return _trials("politician")


def _dense(network, vectors, relation):
    """Every pair's cosine distance in float64, and whether it is related."""
    linked = (network.adjacency > 0).astype(np.float32)
    related = (linked + linked @ linked if relation == "shared" else linked).toarray() > 0
    lengths = np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)
    units = vectors / np.where(lengths > 0, lengths, 1)
    distances = 1 - units @ units.T
    np.fill_diagonal(distances, np.inf)
    return distances, related


def threshold_precision():
    """The precision reached, less that asked for, over two models, relations, precisions and two seeds.

    `held_out` is on the half of the pairs that the fit did not see. `all_pairs` is counted apart, densely.
    `sampled` is on all pairs too, for a fit that saw only those of 300 targets.
    """
    warnings.simplefilter("ignore")
    figures = {}
    for name in NETWORKS:
        network, gaps = _network(name), {"held_out": [], "all_pairs": [], "sampled": []}
        models = svd_vectors(network), embed("deepwalk", network, **SHORT_DEEPWALK).vectors
        for vectors, relation in product(models, ("direct", "shared")):
            distances, related = _dense(network, vectors, relation)
            for asked, seed, targets in product((0.5, 0.9), range(2), ("all", 300)):
                options = {"precision": asked, "relation": relation, "seed": seed, "targets": targets}
                found = hopscope.threshold(network.adjacency, vectors, **options)
                if found.distance is not None:
                    gap = related[distances <= found.distance].mean() - asked
                    gaps["all_pairs" if targets == "all" else "sampled"].append(gap)
                    gaps["held_out"] += [found.precision - asked] * (targets == "all")
        for kind, values in gaps.items():
            figures |= {f"{name}_{kind}_found_of_16": len(values), f"{name}_{kind}_worst": min(values)}
            figures[f"{name}_{kind}_median"] = np.median(values)
    return figures


def threshold_catalogue():
    """Precision on all of radio's linked artists, of such thresholds for 0.7 as three ways find."""
    warnings.simplefilter("ignore")
    whole = hopscope.network(SHARED / "data/radio/playlists.csv.gz", item="artist", degree_filter=False)
    filtered = _network("radio")
    models = {"svd": svd_vectors(whole), "deepwalk": embed("deepwalk", whole, **SHORT_DEEPWALK).vectors}
    ways = {"whole": (whole, False), "filtered": (filtered, False), "graph_only": (filtered, True)}
    figures = {}
    for model, vectors in models.items():
        distances, related = _dense(whole, vectors, "direct")
        for way, (network, only) in ways.items():
            graph = hopscope.proximities(network.adjacency, ids=network.ids, targets=2)
            found = hopscope.threshold(graph, vectors, ids=whole.ids, precision=0.7, graph_only=only)
            if found.distance is not None:
                figures[f"{model}_{way}"] = related[distances <= found.distance].mean()
    return figures


def ordinal_ceiling():
    """I of the ordinal embedding at its defaults, over three seeds, beside that of SVD."""
    figures = {}
    for name in ("radio", "movies"):
        network = _network(name)
        classes, start = hopscope.proximities(network.adjacency), time.process_time()
        models = {
            seed: ordinal.embed(Training(network, seed, classes=classes), ordinal.Params()).vectors
            for seed in range(3)
        }
        figures[f"{name}_cpu_seconds"] = (time.process_time() - start) / len(models)
        table = hopscope.compare(
            classes, models | {"svd": svd_vectors(network)}, permutations=0, bootstrap=0
        ).table
        means, fitted = table.groupby("model")["I"].mean(), table[table["model"] != "svd"]
        figures |= {f"{name}_{order}": value for order, value in fitted.groupby("order")["I"].mean().items()}
        figures |= {f"{name}_mean": fitted["I"].mean(), f"{name}_least_mean": means.drop("svd").min()}
        figures[f"{name}_svd_mean"] = means["svd"]
    return figures
