"""What `explain` found, in words: the answer first, and then the figures behind it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from hopscope.core.ids import counted
from hopscope.core.network import Network
from hopscope.core.words import one_line
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.report.markup import Column, Table, as_terminal, wrapped
from hopscope.report.names import fitted
from hopscope.uses.reading.explain import Pair, carriers, related_shares

_CARRIERS_SHOWN = 6
_NAME_LETTERS = 28
_BRIEF = {"direct": "linked", "shared": "shares", "higher": "higher order", "unrelated": "unrelated"}


@dataclass(frozen=True, eq=False)
class Findings:
    """What each embedding says of one node and some others."""

    node: int
    pairs: Mapping[str, list[Pair]]  # by embedding
    network: Network
    names: pd.Series  # of all nodes
    distance: str
    noun: str
    caveat: str  # on what a distance usually means


def nearest_text(found: Findings, *, verbose: bool) -> str:
    name, noun, lines = found.names[found.node], found.noun, []
    for model, pairs in found.pairs.items():
        counts = Counter(pair.relation for pair in pairs)
        lines.append(
            f"Under {model}, {counts['direct']} of the {len(pairs)} nearest to {name} "
            f"{'is' if counts['direct'] == 1 else 'are'} linked to it, and {counts['shared']} more "
            f"{'shares' if counts['shared'] == 1 else 'share'} a neighbour."
        )
    linked, sharing = map(_percent, related_shares(found.network.adjacency, found.node))
    lines.append(f"Of all {noun}s, {linked} are linked to it, and {sharing} more share a neighbour.")
    tables = [_nearest_table(found, model) for model in found.pairs]
    notes = [found.caveat, "The percentile is that of the distance among all pairs."]
    if len(tables) > 1 and not verbose:
        tables, notes = [_side_by_side(found)], []
    notes.append(f"To judge every {noun} and not one, run `hopscope score`.")
    return "\n\n".join([_paragraph(lines), *map(as_terminal, tables), _paragraph(notes)])


def pair_text(found: Findings) -> str:
    pairs = {model: own[0] for model, own in found.pairs.items()}
    truth = next(iter(pairs.values()))
    subject = f"{found.names[found.node]} and {found.names[truth.other]}"
    lines = [f"{subject}:", f"In the network they are {_truth(truth)}."]
    columns = [Column("relation", [WORDING[relation] for relation in RELATIONS], is_text=True)]
    for model, pair in pairs.items():
        lines.append(
            f"Under {model}, their {found.distance} distance is {pair.distance:.4g}, and "
            f"{_percentile(pair)} of all pairs lie closer. That distance usually means {_usual(pair)}."
        )
        columns.append(Column(model, [_percent(pair.usual[f"p_{relation}"]) for relation in RELATIONS]))
    table = as_terminal(Table("How pairs at that distance are related", columns))
    return "\n\n".join(filter(None, [_paragraph([*lines, found.caveat]), table, _reasons(found, truth)]))


def _reasons(found: Findings, pair: Pair) -> str:
    """Why the network relates a pair: the weight of its link, and the nodes that join it."""
    adjacency, noun, higher = found.network.adjacency, found.noun, pair.relation == "higher"
    through = carriers(adjacency, found.node, pair.other, higher_order=higher)
    sentences = []
    if pair.relation == "direct":
        sentences.append(f"Their link weighs {adjacency[found.node, pair.other]:.4g}.")
    if len(through) and higher:
        sentences.append(f"Both share neighbours with {counted(len(through), noun, f'{noun}s')}.")
    elif len(through) or pair.relation == "direct":
        sentences.append(f"They share {counted(len(through), 'neighbour', 'neighbours')}.")
    if len(through):
        sentences.append("These weigh most:")
    rows = [
        f"  {_percent(share):>4}  {one_line(found.names[carrier])}"
        for carrier, share in through.iloc[:_CARRIERS_SHOWN].items()
    ]
    return "\n".join([wrapped(" ".join(sentences)), *rows])


def _nearest_table(found: Findings, model: str) -> Table:
    pairs = found.pairs[model]
    columns = [
        Column(found.noun, [found.names[pair.other] for pair in pairs], is_text=True),
        Column("distance", [f"{pair.distance:.4g}" for pair in pairs]),
        Column("percentile", [_percentile(pair) for pair in pairs]),
        Column("usually means", [_usual(pair) for pair in pairs], is_text=True),
        Column("in the network", [_truth(pair) for pair in pairs], is_text=True),
    ]
    return Table(f"Nearest to {found.names[found.node]} under {model}, by {found.distance} distance", columns)


def _side_by_side(found: Findings) -> Table:
    most, columns = max(map(len, found.pairs.values())), []
    for model, pairs in found.pairs.items():
        cells = [f"{fitted(found.names[one.other], _NAME_LETTERS)}: {_BRIEF[one.relation]}" for one in pairs]
        columns.append(Column(model, cells + [""] * (most - len(cells)), is_text=True))
    return Table(f"Nearest to {found.names[found.node]}, by {found.distance} distance", columns)


def _usual(pair: Pair) -> str:
    relation = max(RELATIONS, key=lambda relation: pair.usual[f"p_{relation}"])
    return f"{WORDING[relation]} ({_percent(pair.usual[f'p_{relation}'])})"


def _truth(pair: Pair) -> str:
    return WORDING[pair.relation] + (f" (strength {pair.strength} of {STRENGTHS})" if pair.strength else "")


def _paragraph(sentences: list[str]) -> str:
    return "\n".join(map(wrapped, filter(None, sentences)))


def _percentile(pair: Pair) -> str:
    return "<0.01%" if 0 < pair.percentile < 0.01 else f"{pair.percentile:.3g}%"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
