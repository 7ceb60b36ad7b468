"""The verdict for reading distances: which embedding to use, and how sure that is."""

import json
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import count, with_and
from hopscope.measures import registry
from hopscope.measures.base import Row
from hopscope.measures.interpretability.cautions import FEW_NODES
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.differences import margin_between, over_orders
from hopscope.uses.reading.objections import why_not
from hopscope.uses.reading.remarks import candidate_name, order_words
from hopscope.uses.reading.standing import declared

_WEAK = 0.25  # of merit
_LITTLE_POWER_NODES = 50
_SHARED_NODES = "`hopscope score --shared-nodes` or `shared_nodes=True`"


class _Lead(NamedTuple):
    """How far one embedding's overall merit lies above that of `other`."""

    other: Row
    gap: float
    margin: float

    @classmethod
    def of(cls, one: Row, other: Row) -> "_Lead":
        return cls(other, one["merit"] - other["merit"], margin_between(one, other, "merit"))

    @property
    def holds(self) -> bool:
        return bool(holds(self.gap, self.margin))


def reading_verdict(summary: pd.DataFrame, unselected: pd.DataFrame, catalogue: str, noun: str) -> Verdict:
    """One dataset's verdict, from its `with_standing` and the `over_seeds` of its other grid points.

    `catalogue` is from `catalogue_words`, and `noun` is what a node is called.
    """
    embeddings, coverage = over_orders(summary), _coverage(summary, catalogue, noun)
    ranked = [embedding for embedding in embeddings if embedding["usable"] and embedding["comparable"]]
    competing = [embedding for embedding in ranked if not embedding["fitted_to_classes"]]
    ceiling = _ceiling([embedding for embedding in ranked if embedding["fitted_to_classes"]], competing)
    if reason := _why_untested(summary, competing, noun):
        return Verdict("reading", None, None, [], reason, coverage=coverage)
    several = summary["distance"].nunique() > 1
    apart = _scored_apart(embeddings, noun)
    if not competing:
        reason = _why_none(summary[~summary["fitted_to_classes"]], noun)
        return Verdict("reading", None, None, [], reason, ceiling, coverage)

    leader, *others = competing
    leads = [_Lead.of(leader, other) for other in others]
    tied = [lead.other for lead in leads if not lead.holds]
    remark, doubt = _better_points(leader, others, over_orders(unselected), several)
    certainty = [
        _strength(leader, leads, len(embeddings) == 1, several),
        _one_seed(competing),
        remark,
        _built_in(leader),
        *_bases(leader, noun),
        ceiling,
    ]
    return Verdict(
        "reading",
        leader["model"],
        leader["distance"],
        list(dict.fromkeys(other["model"] for other in tied if other["model"] != leader["model"])),
        " ".join(_answer(leader, tied, summary, noun)),
        " ".join(filter(None, certainty)),
        coverage,
        " ".join(filter(None, [apart, doubt])),
    )


def catalogue_words(
    nodes: int, items: float, row_share: float = np.nan, extra_vectors: int = 0, noun: str = "node"
) -> str:
    """How much of the data the network holds. `items` and `row_share` are NaN where they are not known."""
    if items > nodes:
        rows = "" if np.isnan(row_share) else f", which are in {row_share:.0%} of the data's rows"
        things = "items" if noun == "node" else f"{noun}s"
        links = f" Two {things} are linked if they occur together more often than by chance." if rows else ""
        return (
            f"The network has {count(nodes)} of the catalogue's {count(items)} {things} "
            f"({nodes / items:.0%}){rows}, and the others were never looked at.{links}"
        )
    words = f"The network has {count(nodes)} {noun}s{', the whole catalogue' if items == nodes else ''}"
    if extra_vectors:
        return f"{words}, and another {count(extra_vectors)} vectors were never looked at."
    return f"{words}, and neither new links nor the direction of links were looked at."


def _why_untested(summary: pd.DataFrame, competing: list[Row], noun: str) -> str:
    """Why the embeddings could not be ranked at all, or nothing."""
    judged = summary[summary["decided_by"] != ""]
    if judged.empty:
        reason = next(filter(None, summary["reason"]), f"Too few {noun}s have ties of different strengths.")
        return f"This data cannot tell which embedding to use, since nothing could be scored. {reason}"
    if (judged["permutations"] == 0).all():
        return (
            "Set `permutations` to 3 to get an answer. Without it this data cannot tell which embedding "
            "to use, since random vectors can score high, and nothing measured how high."
        )
    if not summary["comparable"].any():
        return (
            f"Score all embeddings on the {noun}s that they share, with {_SHARED_NODES}. Without it this "
            f"data cannot tell which to use, since {with_and(judged['model'].unique())} do not all have "
            f"vectors for the same {noun}s."
        )
    if any(np.isnan(_Lead.of(competing[0], other).margin) for other in competing[1:]):
        return (
            "Set `bootstrap` to 200 to get an answer. Without it this data cannot tell which embedding "
            "to use, since no difference has a margin."
        )
    return ""


def _answer(leader: Row, tied: list[Row], summary: pd.DataFrame, noun: str) -> list[str]:
    several = summary["distance"].nunique() > 1
    name, point = candidate_name(leader, several), f" at {leader['point']}" if leader["point"] else ""
    usable = [row["order"] for row in leader["rows"] if row["eligible"]]
    limit = "" if len(usable) == len(ORDERS) else f", but only for {order_words(usable)}"
    sentences = [
        f"Use {leader['model']}{point} with {leader['distance']} distance to tell how closely two {noun}s "
        f"are related{limit}."
    ]
    faults, better, worse = (defaultdict[str, list[str]](list) for _ in range(3))
    for row in leader["rows"]:
        if not row["eligible"]:
            faults[why_not(row)].append(row["order"])
    sentences += [f"For {order_words(orders)}, {name} is {fault}." for fault, orders in faults.items()]
    if tied:
        names = with_and(candidate_name(other, several) for other in tied)
        sentences.append(f"Over all kinds of tie, the data cannot tell {name} from {names}.")
    # A tie over all the orders can hide a difference in one, which that order's card shows.
    for place, row in enumerate(leader["rows"]):
        for other in tied:
            if row["lead"] == "best" and other["rows"][place]["lead"] == "worse":
                worse[candidate_name(other, several)].append(row["order"])
    sentences += [
        f"For {order_words(orders)} alone, {name} is better than {other}." for other, orders in worse.items()
    ]
    behind = [row["order"] for row in leader["rows"] if row["lead"] not in ("best", "tied")]
    for row in summary[(summary["lead"] == "best") & summary["order"].isin(behind)].to_dict("records"):
        better[candidate_name(row, several)].append(row["order"])
    return sentences + [
        f"For {order_words(orders)} alone, {other} is better." for other, orders in better.items()
    ]


def _strength(leader: Row, leads: list[_Lead], alone: bool, several: bool) -> str:
    name = candidate_name(leader, several)
    words = f"On a scale from 0 (shuffled vectors) to 1 (perfect), {name} reaches {leader['merit']:.2f}"
    words += ", which is weak" if leader["merit"] < _WEAK else ""
    if clear := next((lead for lead in leads if lead.holds), None):
        other = candidate_name(clear.other, several)
        return f"{words}, and leads {other} by {clear.gap:.3f} ± {clear.margin:.3f}."
    return f"{words}. No other embedding was compared with {name}." if alone else f"{words}."


def _better_points(leader: Row, others: list[Row], unselected: list[Row], several: bool) -> tuple[str, str]:
    """Words on grid points that beat their model's selected one: a remark, or a doubt about the leader."""
    better = []
    for chosen in (leader, *others):
        keys = ("model", "distance", "node_set")
        point = next((one for one in unselected if all(one[key] == chosen[key] for key in keys)), None)
        if point is not None and _Lead.of(point, chosen).holds:
            better.append((point, chosen))
    if not better:
        return "", ""
    figures = with_and(
        f"{candidate_name(point, several)} reaches {point['merit']:.2f} at {point['point']} against "
        f"{chosen['merit']:.2f} at {chosen['point']}"
        for point, chosen in better
    )
    words = (
        f"The settings were selected by another measure than this verdict's, and better ones were tried: "
        f"{figures}. Set `select_by: merit` to select those."
    )
    first = better[0][0] if better[0][1] is leader else leader
    rivals = [point for point, chosen in better if chosen is not leader and not _Lead.of(first, point).holds]
    if rivals:
        names = with_and(candidate_name(point, several) for point in rivals)
        return "", f"{words} Then {candidate_name(leader, several)} would not be clearly ahead of {names}."
    return words, ""


def _bases(leader: Row, noun: str) -> list[str]:
    main, causes = registry.headline(), defaultdict(list)
    for row in leader["rows"]:
        if row["decided_by"] not in (main.name, ""):
            cause = "those ties are all equally strong"
            if not row["node_share"] >= FEW_NODES or np.isnan(row[main.name]):
                cause = f"too few {noun}s have many such ties"
            causes[cause].append(row["order"])
    return [
        f"For {order_words(orders)}, the paper's own score could not rank the embeddings, since {cause}. "
        f"They were ranked there by how close each {noun}'s ties lie."
        for cause, orders in causes.items()
    ]


def _built_in(leader: Row) -> str:
    orders = declared(leader["method"]).favoured_in if leader["distance"] == "cosine" else ()
    if not orders:
        return ""
    return f"The test for {order_words(orders)} favours {leader['model']}, which is built to show them."


def _one_seed(competing: list[Row]) -> str:
    if len({one["model"] for one in competing}) == 1 or any(one["seeds"] > 1 for one in competing):
        return ""
    return "The margin ignores how much training varies, since each model has one seed."


def _ceiling(fitted: list[Row], competing: list[Row]) -> str:
    if not fitted:
        return ""
    model, merit = fitted[0]["model"], fitted[0]["merit"]
    words = f"The model {model} reaches {merit:.2f}, but does not compete, since it was trained on this test."
    if competing and merit <= competing[0]["merit"]:
        return words
    return f"{words} Use {model} if a readable distance is the only aim."


def _scored_apart(embeddings: list[Row], noun: str) -> str:
    rivals = [one for one in embeddings if one["usable"] and not one["fitted_to_classes"]]
    models = sorted({one["model"] for one in rivals if not one["comparable"]})
    if not models:
        return ""
    return (
        f"This answer leaves out {with_and(models)}, which may be better, but had vectors for fewer {noun}s. "
        f"To compare all on the {noun}s that they share, use {_SHARED_NODES}."
    )


def _why_none(summary: pd.DataFrame, noun: str) -> str:
    rows = summary[summary["decided_by"] != ""].to_dict("records")
    if not rows:
        return "Add a model that was not trained on this test, since no model competes."
    faults, nodes = " or ".join(sorted({why_not(row) for row in rows})), max(row["nodes"] for row in rows)
    if nodes < _LITTLE_POWER_NODES:
        return (
            f"This data cannot tell which embedding to use: it has only {nodes} {noun}s, and every "
            f"embedding is {faults}."
        )
    kinds = registry.caution_kinds()
    causes = {
        kinds[code].title: kinds[code].explain(noun, **({} if code == "at_chance" else figures))
        for row in rows
        for code, figures in json.loads(row["caution_figures"]).items()
        if kinds[code].severity == "unsound"
    }
    sentences = [
        f"None of these embeddings should be used to tell how closely two {noun}s are related.",
        f"For every kind of tie, each is {faults}.",
        *(f"“{title}” means that {text}" for title, text in causes.items()),
        "Check that the vectors belong to these ids, or try another `distance`.",
    ]
    return " ".join(sentences)


def _coverage(summary: pd.DataFrame, catalogue: str, noun: str) -> str:
    parts, compared = [catalogue], summary[summary["comparable"] & (summary["decided_by"] != "")]
    if len(compared):
        first = compared.iloc[0]
        if left_out := json.loads(first["caution_figures"]).get("incomplete"):
            parts.append(
                f"{left_out['missing']:,} of {left_out['nodes']:,} {noun}s have no vector, and were left out."
            )
        if first["sampled"]:
            parts.append(f"A random {count(first['targets'])} {noun}s were measured, each against all.")
    failed = summary[["unscorable" in codes for codes in summary["cautions"]]].to_dict("records")
    if names := sorted({candidate_name(row, summary["distance"].nunique() > 1) for row in failed}):
        parts.append(f"The vectors of {with_and(names)} could not be scored.")
    return " ".join(filter(None, parts))
