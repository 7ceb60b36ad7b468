"""What `explain` found, in words: the answer first, and then the figures behind it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from hopscope.core.ids import counted
from hopscope.core.network import Network
from hopscope.core.words import one_line, with_and
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.report.markup import Column, Table, as_terminal, wrapped
from hopscope.uses.reading.decoder import Decoder
from hopscope.uses.reading.explain import Pair, carriers, related_shares

_CARRIERS_SHOWN = 8
_MARKS = {"unrelated": "!", "higher": "?"}
_HIGHER = "no link and no shared neighbour, but neighbourhoods that resemble each other"


@dataclass(frozen=True, eq=False)
class Findings:
    """What each embedding says of one node and some others."""

    node: int
    pairs: Mapping[str, list[Pair]]  # by embedding
    decoders: list[Decoder]  # in the same order
    network: Network
    names: pd.Series  # of all nodes
    distance: str
    noun: str


def nearest_text(found: Findings) -> str:
    name, noun = found.names[found.node], found.noun
    lines = []
    for model, pairs in found.pairs.items():
        counts = Counter(pair.relation for pair in pairs)
        lines.append(
            f"Under {model}, of the {counted(len(pairs), noun, f'{noun}s')} nearest to {name}, "
            f"{counted(counts['direct'], 'is', 'are')} linked to {name} in the network, and "
            f"{counts['shared'] or 'none'} only {'shares' if counts['shared'] < 2 else 'share'} a neighbour."
        )
    linked, sharing = map(_percent, related_shares(found.network.adjacency, found.node))
    lines.append(f"Of {noun}s picked at random, {linked} would be linked and {sharing} would only share one.")
    if len(found.pairs) > 1:
        common = set.intersection(*({pair.other for pair in pairs} for pairs in found.pairs.values()))
        lines.append(f"The embeddings' lists have {counted(len(common), noun, f'{noun}s')} in common.")
    lines.append(f"One {noun} is only an example: `hopscope score` judges a whole embedding.")
    relations = {pair.relation for pairs in found.pairs.values() for pair in pairs}
    notes = (
        ["! marks a close vector that the network does not relate at all."]
        if "unrelated" in relations
        else []
    )
    if "higher" in relations:
        notes.append(f"? marks a close vector with {_HIGHER} (“{WORDING['higher']}”).")
    notes += [
        "“Closer pairs” is the share of all pairs that lie closer. “Usually means” is the commonest relation "
        "among pairs at that distance.",
        f"A tie's strength runs from 1, the weakest of its kind, to {STRENGTHS}.",
        _calibration(found),
    ]
    tables = [as_terminal(_nearest_table(found, model)) for model in found.pairs]
    return "\n\n".join([_paragraph(lines), *tables, _paragraph(notes)])


def pair_text(found: Findings) -> str:
    pairs = {model: own[0] for model, own in found.pairs.items()}
    truth = next(iter(pairs.values()))
    subject = f"{found.names[found.node]} and {found.names[truth.other]}"
    lines = [f"{subject}:", f"In the network they are {_truth(truth)}."]
    for model, pair in pairs.items():
        lines.append(
            f"Under {model}, their {found.distance} distance is {pair.distance:.4g}, and "
            f"{_percentile(pair)} of all pairs lie closer. That distance usually means {_usual(pair)}."
        )
    columns = [Column("relation", [WORDING[relation] for relation in RELATIONS], is_text=True)]
    for model, pair in pairs.items():
        columns.append(Column(model, [_percent(pair.usual[f"p_{relation}"]) for relation in RELATIONS]))
    notes = [
        f"Pairs that are {WORDING['higher']} have {_HIGHER}.",
        f"A tie's strength runs from 1, the weakest of its kind, to {STRENGTHS}.",
        _calibration(found),
    ]
    table = as_terminal(Table("How pairs at that distance are related", columns))
    return "\n\n".join(filter(None, [_paragraph(lines), table, _reasons(found, truth), _paragraph(notes)]))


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
        sentences.append("These add most to their likeness:")
    rows = [
        f"  {_percent(share):>4}  {one_line(found.names[carrier])}"
        for carrier, share in through.iloc[:_CARRIERS_SHOWN].items()
    ]
    return "\n".join([wrapped(" ".join(sentences)), *rows])


def _nearest_table(found: Findings, model: str) -> Table:
    pairs = found.pairs[model]
    columns = [
        Column("", [_MARKS.get(pair.relation, " ") for pair in pairs], is_text=True),
        Column(found.noun, [found.names[pair.other] for pair in pairs], is_text=True),
        Column("distance", [f"{pair.distance:.4g}" for pair in pairs]),
        Column("closer pairs", [_percentile(pair) for pair in pairs]),
        Column("usually means", [_usual(pair) for pair in pairs], is_text=True),
        Column("in the network", [_truth(pair) for pair in pairs], is_text=True),
    ]
    return Table(f"Nearest to {found.names[found.node]} under {model}, by {found.distance} distance", columns)


def _calibration(found: Findings) -> str:
    errors = [
        f"{100 * decoder.calibration['decoder_ece']:.1f} under {model} "
        f"({decoder.calibration['held_out_pairs']:,} pairs)"
        for model, decoder in zip(found.pairs, found.decoders, strict=True)
        if decoder.calibration["held_out_pairs"]
    ]
    if not errors:
        return "The network has too few pairs to test what a distance usually means."
    return (
        "What a distance usually means was tested on pairs that were set aside. "
        f"The mean error, in percentage points, was {with_and(errors)}."
    )


def _usual(pair: Pair) -> str:
    relation = max(RELATIONS, key=lambda relation: pair.usual[f"p_{relation}"])
    return f"{WORDING[relation]} ({_percent(pair.usual[f'p_{relation}'])})"


def _truth(pair: Pair) -> str:
    return WORDING[pair.relation] + (f" (strength {pair.strength})" if pair.strength else "")


def _paragraph(sentences: list[str]) -> str:
    return "\n".join(map(wrapped, sentences))


def _percentile(pair: Pair) -> str:
    return "<0.01%" if 0 < pair.percentile < 0.01 else f"{pair.percentile:.3g}%"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
