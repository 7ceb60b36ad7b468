"""What `hopscope explain` does and prints."""

from argparse import Namespace

import numpy as np
import pandas as pd
from tabulate import tabulate

from hopscope.cli.loading import Loaded, beside_run_network, given, load
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.network import Network
from hopscope.data.labels import labels_of, tidy_labels
from hopscope.io.store.classes import load_classes
from hopscope.measures.explain import Explainer, Pair, carriers, find_node
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.proximity.settings import ORDERS, ProximitySettings

_ORDER_OF = dict(zip(RELATIONS, ORDERS, strict=False))
_CARRIERS_SHOWN = 8


def explain(arguments: Namespace) -> None:
    settings = given(ProximitySettings, arguments)
    if arguments.top < 1:
        raise InputError("--top must be 1 or more.")
    loaded = load(arguments)
    if len(loaded.embeddings) > 1:
        raise InputError(f"{arguments.vectors[0]} matches {len(loaded.embeddings)} files. Name one.")
    labels = labels_of(loaded.network.ids, tidy_labels() if loaded.labels is None else loaded.labels)
    node = _find(arguments.node, labels, loaded, arguments)
    other = None if arguments.other is None else _find(arguments.other, labels, loaded, arguments)
    if node == other:
        raise InputError("NODE and OTHER are the same node. Leave OTHER out to list its nearest nodes.")

    (matched,) = loaded.embeddings.values()
    explainer = Explainer(
        _classes(arguments, loaded.network, settings), matched.values, arguments.distance, settings.seed
    )
    names = labels["name"].where(labels["name"] == labels["id"], labels["name"] + " [" + labels["id"] + "]")
    if other is None:
        print(f"Nearest to {names[node]}, by {arguments.distance} distance:\n")
        print(_nearest(explainer.nearest(node, arguments.top), names))
    else:
        (pair,) = explainer.read(node, np.array([other]))
        print(f"{names[node]} and {names[other]}\n")
        print(_pair(pair, arguments.distance))
        print(_in_the_network(pair, node, loaded.network, names))
    calibration = explainer.decoder.calibration
    print(
        f"\nThe probabilities have a calibration error of {calibration['decoder_ece']:.3f} "
        f"on {calibration['held_out_pairs']:,} held-out pairs."
    )


def _find(wanted: str, labels: pd.DataFrame, loaded: Loaded, arguments: Namespace) -> int:
    """Search the whole catalogue, so that a dropped item is not taken for a node with a similar name."""
    if loaded.network.is_bipartite and f"{arguments.side}:{wanted}" in loaded.network.ids:
        wanted = f"{arguments.side}:{wanted}"
    if loaded.catalogue is None:
        return find_node(wanted, labels)
    dropped = loaded.catalogue[~are_among(loaded.catalogue, loaded.network.ids)]
    outside = labels_of(dropped, tidy_labels() if loaded.labels is None else loaded.labels)
    if (labels[["id", "name"]] == wanted).any(axis=None) and wanted not in dropped:
        return find_node(wanted, labels)
    node = find_node(wanted, pd.concat([labels, outside], ignore_index=True))
    if node >= len(labels):
        keys = (
            "--no-degree-filter --min-count 1"
            if arguments.baskets
            else "`degree_filter: false` and `min_count: 1`"
        )
        raise InputError(
            f"{wanted!r} is in the data, but the filters left it out of the network, which has "
            f"{len(labels):,} of the {len(loaded.catalogue):,} items. Its vector was never looked at, and no "
            f"score says anything about it.\nTo keep more items, build the network with {keys}."
        )
    return node


def _classes(arguments: Namespace, network: Network, settings: ProximitySettings) -> Proximities:
    """A run's own classes, unless flags ask for others."""
    stored = beside_run_network(arguments.graph, "classes.npz")
    if stored and not settings.model_fields_set and arguments.weight is None:
        return load_classes(stored, network)
    return classify(network, settings)


def _pair(pair: Pair, distance: str) -> str:
    rows = [
        (WORDING[relation], _percent(pair.usual[f"p_{relation}"]), _usual_class(pair.usual, relation))
        for relation in RELATIONS
    ]
    return (
        f"Their {distance} distance is {pair.distance:.4g}, at percentile {pair.percentile:.3g}: "
        "that share of all pairs is closer.\n\nPairs at this distance are\n"
        + "\n".join(f"  {wording:<29}{share:>5}  {strength}".rstrip() for wording, share, strength in rows)
    )


def _in_the_network(pair: Pair, node: int, network: Network, names: pd.Series) -> str:
    lines = [f"\nIn the network they are {_truth(pair)}."]
    if pair.relation == "direct":
        lines.append(f"Their edge weighs {network.adjacency[node, pair.other]:.4g}.")
    higher = pair.relation == "higher"
    through = carriers(network.adjacency, node, pair.other, higher_order=higher)
    if len(through):
        kind = "node(s) share neighbours with both" if higher else "shared neighbour(s)"
        lines.append(f"{len(through):,} {kind}. The largest parts of the similarity come from")
        lines += [
            f"  {_percent(share):>4}  {names[carrier]}"
            for carrier, share in through.iloc[:_CARRIERS_SHOWN].items()
        ]
    elif pair.relation == "direct":
        lines.append("They share no neighbour.")
    return "\n".join(lines)


def _nearest(pairs: list[Pair], names: pd.Series) -> str:
    rows = []
    for pair in pairs:
        usual = max(RELATIONS, key=lambda relation: pair.usual[f"p_{relation}"])
        rows.append(
            (
                "!" if pair.relation == "unrelated" else "?" if pair.relation == "higher" else "",
                names[pair.other],
                f"{pair.distance:.4g}",
                f"{pair.percentile:.3g}",
                f"{WORDING[usual]} ({_percent(pair.usual[f'p_{usual}'])})",
                _truth(pair),
            )
        )
    headers = ("", "node", "distance", "percentile", "usually means", "in the network")
    legend = {
        "!": "close in the embedding, but unrelated in the network",
        "?": "close, but with no link and no shared neighbour",
    }
    used = [f"{mark} {meaning}" for mark, meaning in legend.items() if any(row[0] == mark for row in rows)]
    return "\n".join([tabulate(rows, headers, disable_numparse=True), *used])


def _truth(pair: Pair) -> str:
    where = f" (order {_ORDER_OF[pair.relation]}, class W{pair.strength})" if pair.strength else ""
    return WORDING[pair.relation] + where


def _usual_class(band: pd.Series, relation: str) -> str:
    if relation not in _ORDER_OF or band[f"p_{relation}"] < 0.005:
        return ""
    shares = [band[f"p_{_ORDER_OF[relation]}_W{strength + 1}"] for strength in range(STRENGTHS)]
    return f"most often in class W{np.argmax(shares) + 1}"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
