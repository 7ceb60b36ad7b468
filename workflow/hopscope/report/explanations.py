"""What `explain` found, in words."""

import numpy as np
import pandas as pd
from tabulate import tabulate

from hopscope.core.network import Network
from hopscope.measures.decoder import Decoder
from hopscope.measures.explain import Pair, carriers
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.proximity.settings import ORDERS

_ORDER_OF = dict(zip(RELATIONS, ORDERS, strict=False))
_CARRIERS_SHOWN = 8


def nearest_text(node: int, pairs: list[Pair], names: pd.Series, distance: str, decoder: Decoder) -> str:
    opening = f"Nearest to {names[node]}, by {distance} distance:"
    return "\n\n".join([opening, _nearest(pairs, names), _calibration(decoder)])


def pair_text(
    node: int, pair: Pair, names: pd.Series, distance: str, decoder: Decoder, network: Network
) -> str:
    parts = _pair(pair, distance), _in_the_network(pair, node, network, names)
    return "\n".join([f"{names[node]} and {names[pair.other]}\n", *parts, f"\n{_calibration(decoder)}"])


def _calibration(decoder: Decoder) -> str:
    return (
        f"The probabilities have a calibration error of {decoder.calibration['decoder_ece']:.3f} "
        f"on {decoder.calibration['held_out_pairs']:,} held-out pairs."
    )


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
