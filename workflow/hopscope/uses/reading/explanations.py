"""What `explain` found, in words: the answer first, and then the figures behind it."""

from collections import Counter
from typing import Any, TypeAlias

import pandas as pd

from hopscope.core.ids import counted
from hopscope.core.network import Network
from hopscope.core.words import one_line
from hopscope.data.build import BuiltNetwork
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.report.markup import Column, Table, as_terminal, wrapped
from hopscope.report.names import fitted
from hopscope.uses.reading.explain import carriers, related_shares

Pair: TypeAlias = Any  # a row of `read_pairs`
_CARRIERS_SHOWN = 6
_NAME_LETTERS = 28
_BRIEF = {"direct": "linked", "shared": "shares", "higher": "higher order", "unrelated": "unrelated"}


class Explanation:
    """What `hopscope.explain` returns. Printed, it says the same in words.

    Attributes:
        table: a row per embedding and other node: its `id`, `name` and `distance`, the `percentile` of
            that distance among all pairs, how often pairs at that distance are related in each way
            (`p_direct` and so on), the true `relation` with its `strength` from 1 to 4, and the `model`.
    """

    def __init__(
        self,
        pairs: pd.DataFrame,
        nodes: list[int],
        network: Network,
        labels: pd.DataFrame,
        distance: str,
        *,
        is_fresh: bool,
    ) -> None:
        ids, names = labels["id"], labels["name"]
        self.table = (
            labels.loc[pairs.index, ["id", "name"]].reset_index(drop=True).join(pairs.reset_index(drop=True))
        )
        self._nodes, self._network, self._distance, self._is_fresh = nodes, network, distance, is_fresh
        self._names = names.where(names == ids, names + " [" + ids + "]")
        self._noun = network.nouns.item if isinstance(network, BuiltNetwork) else "node"
        called = pairs if pairs["model"].nunique() > 1 else pairs.assign(model="this embedding")
        self._pairs = {
            str(model): list(own.itertuples()) for model, own in called.groupby("model", sort=False)
        }

    def __repr__(self) -> str:
        return self._text(verbose=False)

    def _text(self, *, verbose: bool) -> str:
        blocks = self._of_pair() if len(self._nodes) > 1 else self._of_nearest(verbose)
        return "\n\n".join(filter(None, blocks))

    def _of_nearest(self, verbose: bool) -> list[str]:
        name, lines = self._names[self._nodes[0]], []
        for model, pairs in self._pairs.items():
            counts = Counter(pair.relation for pair in pairs)
            lines.append(
                f"Under {model}, {counts['direct']} of the {len(pairs)} nearest to {name} "
                f"{'is' if counts['direct'] == 1 else 'are'} linked to it, and {counts['shared']} more "
                f"{'shares' if counts['shared'] == 1 else 'share'} a neighbour."
            )
        linked, sharing = map(_percent, related_shares(self._network.adjacency, self._nodes[0]))
        lines.append(
            f"Of all {self._noun}s, {linked} are linked to it, and {sharing} more share a neighbour."
        )
        title, step = (
            f"Nearest to {name} by {self._distance} distance",
            "To judge a whole embedding, run `hopscope score`.",
        )
        if len(self._pairs) > 1 and not verbose:
            return [_paragraph(lines), as_terminal(Table(title, self._side_by_side())), step]
        tables = (Table(f"{title}, under {model}", self._columns(own)) for model, own in self._pairs.items())
        return [_paragraph(lines), *map(as_terminal, tables), _paragraph([self._caveat(), step])]

    def _columns(self, pairs: list[Pair]) -> list[Column]:
        return [
            Column(self._noun, [self._names[pair.Index] for pair in pairs], is_text=True),
            Column("distance", [f"{pair.distance:.4g}" for pair in pairs]),
            Column("percentile", [_percentile(pair) for pair in pairs]),
            Column("usually means", [_usual(pair) for pair in pairs], is_text=True),
            Column("in the network", [_truth(pair) for pair in pairs], is_text=True),
        ]

    def _side_by_side(self) -> list[Column]:
        most, columns = max(map(len, self._pairs.values())), []
        for model, pairs in self._pairs.items():
            cells = [
                f"{fitted(self._names[one.Index], _NAME_LETTERS)}: {_BRIEF[one.relation]}" for one in pairs
            ]
            columns.append(Column(model, cells + [""] * (most - len(cells)), is_text=True))
        return columns

    def _of_pair(self) -> list[str]:
        pairs = {model: own[0] for model, own in self._pairs.items()}
        truth = next(iter(pairs.values()))
        lines = [" and ".join(self._names[self._nodes]) + ":", f"In the network they are {_truth(truth)}."]
        columns = [Column("relation", [WORDING[relation] for relation in RELATIONS], is_text=True)]
        for model, pair in pairs.items():
            lines.append(
                f"Under {model}, their {self._distance} distance is {pair.distance:.4g}, and "
                f"{_percentile(pair)} of all pairs lie closer. That distance usually means {_usual(pair)}."
            )
            columns.append(Column(model, [_percent(getattr(pair, f"p_{one}")) for one in RELATIONS]))
        table = as_terminal(Table("How pairs at that distance are related", columns))
        return [_paragraph([*lines, self._caveat()]), table, self._reasons(truth.relation)]

    def _reasons(self, relation: str) -> str:
        """Why the network relates the pair: the weight of its link, and the nodes that join it."""
        adjacency, (node, other), higher = self._network.adjacency, self._nodes, relation == "higher"
        through = carriers(adjacency, node, other, higher_order=higher)
        text = f"Their link weighs {adjacency[node, other]:.4g}. " if relation == "direct" else ""
        if len(through) and higher:
            text += f"Both share neighbours with {len(through):,} more, above all:"
        elif len(through):
            text += f"They share {counted(len(through), 'neighbour', 'neighbours')}, above all:"
        shown = through.iloc[:_CARRIERS_SHOWN]
        rows = (f"  {_percent(share):>4}  {one_line(self._names[one])}" for one, share in shown.items())
        return "\n".join([wrapped(text), *rows])

    def _caveat(self) -> str:
        network = self._network
        if self._is_fresh:
            return "What a distance usually means was read from the fresh data."
        if isinstance(network, BuiltNetwork) and network.replication.is_low:
            return f"These shares describe these rows alone: replicability is {network.replicability:.2f}."
        return ""


def _usual(pair: Pair) -> str:
    relation = max(RELATIONS, key=lambda relation: getattr(pair, f"p_{relation}"))
    return f"{WORDING[relation]} ({_percent(getattr(pair, f'p_{relation}'))})"


def _truth(pair: Pair) -> str:
    return WORDING[pair.relation] + (f" (strength {pair.strength} of {STRENGTHS})" if pair.strength else "")


def _paragraph(sentences: list[str]) -> str:
    return "\n".join(map(wrapped, filter(None, sentences)))


def _percentile(pair: Pair) -> str:
    return "<0.01%" if 0 < pair.percentile < 0.01 else f"{pair.percentile:.3g}%"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
