"""The verdict for reading distances: which embedding, how sure that is, and what it covers."""

import json

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import ORDER_NAMES, count, with_and
from hopscope.measures import registry
from hopscope.measures.base import Row
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.differences import margin_between
from hopscope.uses.reading.objections import why_not
from hopscope.uses.reading.standing import declared

_WEAK = 0.25  # of merit
_LITTLE_POWER_NODES = 50


def reading_verdict(summary: pd.DataFrame, catalogue: str = "") -> Verdict:
    """For one dataset's `with_standing`. `catalogue` is from `catalogue_words`."""
    judged, coverage = summary[summary["decided_by"] != ""], _coverage(summary, catalogue)

    def nothing(answer: str) -> Verdict:
        return Verdict("reading", None, None, [], answer, coverage=coverage)

    if judged.empty:
        reason = next(filter(None, summary["reason"]), "Too few nodes have ties of different strengths.")
        return nothing(f"This data cannot tell: no order could be scored. {reason}")
    if (judged["permutations"] == 0).all():
        return nothing(
            "This data cannot tell: chance was not measured, and random vectors can score high. "
            "Set `permutations` to 3."
        )
    ranked = sorted(
        (_overall(rows) for _, rows in judged.groupby(["model", "distance"]) if rows["eligible"].any()),
        key=lambda candidate: -candidate["merit"],
    )
    competing = [candidate for candidate in ranked if not candidate["fitted_to_classes"]]
    ceiling = _ceiling([candidate for candidate in ranked if candidate["fitted_to_classes"]], competing)
    if not competing:
        return nothing(" ".join(filter(None, [_why_none(judged[~judged["fitted_to_classes"]]), ceiling])))
    leader, *others = competing
    margins = [margin_between(leader, other, "merit") for other in others]
    if np.isnan(margins).any():
        return nothing(
            "This data cannot tell which is best, since the bootstrap is off. Set `bootstrap` to 200."
        )
    gaps = [
        (other, leader["merit"] - other["merit"], margin)
        for other, margin in zip(others, margins, strict=True)
    ]
    tied = [other for other, gap, margin in gaps if not holds(gap, margin)]
    certainty = [
        _strength(leader, gaps, summary),
        *_bases(judged),
        _built_in(leader),
        _seeds(summary),
        ceiling,
    ]
    models = list(dict.fromkeys(other["model"] for other in tied if other["model"] != leader["model"]))
    answer = _answer(leader, tied, summary)
    return Verdict(
        "reading",
        leader["model"],
        leader["distance"],
        models,
        answer,
        " ".join(filter(None, certainty)),
        coverage,
    )


def catalogue_words(nodes: int, items: float, row_share: float = np.nan, extra_vectors: int = 0) -> str:
    """How much of the data the network holds. `items` and `row_share` are NaN where they are not known."""
    if items > nodes:
        rows = "" if np.isnan(row_share) else f", which are in {row_share:.0%} of its rows"
        return (
            f"The network has {count(nodes)} of the catalogue's {count(items)} items ({nodes / items:.0%})"
            f"{rows}. The others were never looked at."
        )
    extra = (
        f" Another {count(extra_vectors)} vectors have no node in it, and were never looked at."
        if extra_vectors
        else ""
    )
    return f"The network has {count(nodes)} nodes{', the whole catalogue' if items == nodes else ''}.{extra}"


def _overall(rows: pd.DataFrame) -> Row:
    """An embedding's mean merit over the orders. One in which it is not to be used counts as chance."""
    eligible = rows[rows["eligible"]]
    means = {
        name: sum(eligible[name]) / len(rows) for name in ("merit", "merit_replicates", "merit_seed_std")
    }
    return rows.iloc[0].to_dict() | means | {"rows": rows.to_dict("records")}


def _answer(leader: Row, tied: list[Row], summary: pd.DataFrame) -> str:
    usable = [row["order"] for row in leader["rows"] if row["eligible"]]
    limit = "" if len(usable) == len(ORDERS) else f", but only for {_orders(usable)}"
    point = f" at {leader['point']}" if leader["point"] else ""
    sentences = [f"Use {leader['model']}{point} with {leader['distance']} distance{limit}."]
    faults: dict[str, list[str]] = {}
    for row in leader["rows"]:
        if not row["eligible"]:
            faults.setdefault(why_not(row), []).append(row["order"])
    sentences += [f"It is {fault} for {_orders(orders)}." for fault, orders in faults.items()]
    if tied:
        sentences.append(f"It cannot be told from {with_and(_name(other, summary) for other in tied)}.")
    behind = [row["order"] for row in leader["rows"] if row["lead"] not in ("best", "tied")]
    better: dict[str, list[str]] = {}
    for row in summary[(summary["lead"] == "best") & summary["order"].isin(behind)].to_dict("records"):
        better.setdefault(_name(row, summary), []).append(row["order"])
    sentences += [f"For {_orders(orders)} alone, {name} is better." for name, orders in better.items()]
    return " ".join(sentences)


def _strength(leader: Row, gaps: list[tuple[Row, float, float]], summary: pd.DataFrame) -> str:
    words = f"On a scale from 0 (chance) to 1 (perfect) it reaches {leader['merit']:.2f}"
    words += ", which is weak" if leader["merit"] < _WEAK else ""
    for other, gap, margin in gaps:
        if holds(gap, margin):
            return f"{words}, {gap:.3f} ± {margin:.3f} ahead of {_name(other, summary)}."
    alone = len(summary.drop_duplicates(["model", "distance"])) == 1
    return f"{words}." + (" Nothing was compared with it." if alone else "")


def _bases(judged: pd.DataFrame) -> list[str]:
    main, found = registry.headline(), dict[tuple[str, str], list[str]]()
    for order, rows in judged[judged["decided_by"] != main.name].groupby("order", sort=False):
        codes = sorted({code for codes in rows["cautions"] for code in codes})
        causes = [kind.title.lower() for kind in registry.with_severity(codes, "inconclusive")]
        found.setdefault(
            (rows["decided_by"].iloc[0], (f" ({', '.join(causes)})" if causes else "")), []
        ).append(order)
    return [
        f"{_orders(orders).capitalize()} were judged by {measures}, over every node, since "
        f"the main score, {main.label}, cannot tell there{causes}."
        for (measures, causes), orders in found.items()
    ]


def _built_in(leader: Row) -> str:
    orders = declared(leader["method"]).favoured_in if leader["distance"] == "cosine" else ()
    return f"Its method is favoured by construction for {_orders(list(orders))}." if orders else ""


def _seeds(summary: pd.DataFrame) -> str:
    compared = summary["model"].nunique() > 1 and summary["seeds"].max() == 1
    return "The margin ignores how much training varies: each model has one seed." if compared else ""


def _ceiling(fitted: list[Row], competing: list[Row]) -> str:
    if not fitted:
        return ""
    ahead = not competing or fitted[0]["merit"] > competing[0]["merit"]
    return (
        f"Apart from the others, {fitted[0]['model']} was trained on what is measured here, and reaches "
        f"{fitted[0]['merit']:.2f}"
        + (": take it if a readable distance is the only aim" if ahead else "")
        + "."
    )


def _why_none(judged: pd.DataFrame) -> str:
    rows = judged[judged["comparable"]].to_dict("records")
    if not rows:
        return "No model competes."
    faults = " or ".join(sorted({why_not(row) for row in rows}))
    if rows[0]["nodes"] < _LITTLE_POWER_NODES:
        return f"This data cannot tell: every score is {faults}, and there are only {rows[0]['nodes']} nodes."
    # A caution that has figures names something that can be put right.
    kinds = registry.caution_kinds()
    causes = {
        code: kinds[code].explain(**figures)
        for row in rows
        for code, figures in json.loads(row["caution_figures"]).items()
        if figures and kinds[code].severity == "unsound"
    }
    advice = " ".join(text[0].upper() + text[1:] for text in causes.values())
    advice = advice or "Check that the vectors belong to these ids, or try another `distance`."
    return f"None of these: in every order, each is {faults}. {advice}"


def _coverage(summary: pd.DataFrame, catalogue: str) -> str:
    fullest = summary[summary["comparable"]].iloc[0]
    left_out = json.loads(fullest["caution_figures"]).get("incomplete")
    parts = [catalogue]
    if left_out:
        parts.append("{missing:,} of {nodes:,} nodes have no vector, and were left out.".format(**left_out))
    if fullest["sampled"]:
        parts.append(f"A random {count(fullest['targets'])} nodes were measured, each against all.")
    if partial := sorted(set(summary.loc[~summary["comparable"], "model"])):
        parts.append(f"Not compared, for having vectors for fewer nodes: {with_and(partial)}.")
    return " ".join(filter(None, parts))


def _name(row: Row, summary: pd.DataFrame) -> str:
    return f"{row['model']} ({row['distance']})" if summary["distance"].nunique() > 1 else row["model"]


def _orders(orders: list[str]) -> str:
    return with_and(ORDER_NAMES[order] for order in sorted(orders, key=ORDERS.index))
