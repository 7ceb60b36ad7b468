"""The verdict for recommending."""

from typing import NamedTuple

import pandas as pd

from hopscope.comparison.verdicts import Standing, Verdict, standings_table
from hopscope.core.nouns import Nouns
from hopscope.core.words import though_tied, with_and
from hopscope.measures.retrieval.chance import FEWEST_QUERIES
from hopscope.uses.recommending import caveats
from hopscope.uses.recommending.contest import Contest, Shared
from hopscope.uses.recommending.words import BASELINE_MEANINGS, gap, name, parameters, subject, way

USE = "recommending"
_VAGUE = 0.25  # a tie whose margin is over this share of the score shows too little data, not equal merit
_MORE = "Hold out more rows (`share`) or use more data"


class _Conclusion(NamedTuple):
    best: pd.Series | None  # the row to use, if there is one
    answer: str
    certainty: str = ""


def judge(contest: Contest, shared: Shared | None, nouns: Nouns) -> tuple[pd.Series | None, Verdict]:
    """The row to use, if there is one, and the verdict."""
    best, answer, certainty = _conclusion(contest, nouns)
    uneven, overturned = caveats.unevenness(contest, shared, nouns)
    alerts, shown = caveats.alerts(contest, nouns), []
    model, distance, tied = None, None, []
    if best is not None:
        model, distance = best["model"], None if pd.isna(best["distance"]) else best["distance"]
        tied = [other for other in contest.tied()["model"].unique() if other != model]
        shown = [row for row in (best, contest.counterpart(best)) if row is not None]
        certainty = _joined(certainty, *_other_ways(contest, shown, nouns))
    opening, *limits = caveats.coverage(contest, shown, nouns)
    coverage = _joined("" if overturned else uneven, opening, *limits, _export_advice(best))
    alert = _joined(*alerts, uneven if overturned else "")
    return best, Verdict(USE, model, distance, tied, answer, certainty, coverage, alert)


def standings(contest: Contest, nouns: Nouns) -> pd.DataFrame:
    """Each model's competing row, or else its best and why that could not be chosen."""
    table, measure, found = contest.table, contest.measure, []
    rest = table.assign(plain=contest.void & table["tuned"]).sort_values(
        ["served", "plain", measure], ascending=[False, True, False], kind="stable"
    )
    for _, row in pd.concat([contest.rows, rest]).drop_duplicates("model").iterrows():
        caveat = ""
        if row["seen"]:
            caveat = "probably saw the held-out rows"
        elif contest.void[row.name]:
            caveat = "no better than chance"
        elif row.name not in contest.rows.index:
            caveat = "does not compete, since it has no user vectors or lists to serve by"
        value, low, high = (row[measure + end] for end in ("", "_low", "_high"))
        distance = None if pd.isna(row["distance"]) else row["distance"]
        meaning = BASELINE_MEANINGS[row["model"]].format(**nouns._asdict()) if row["baseline"] else ""
        found.append(
            Standing(row["model"], value, low, high, distance, row["baseline"], caveat, name(row), meaning)
        )
    k, title = table["k"].iloc[0], f"How near the top the held-out {nouns.item}s are ranked (NDCG"
    if measure == "recall":
        title = f"The share of the held-out {nouns.item}s that are recommended (recall"
    return standings_table(f"{title}@{k})", found)


def _conclusion(contest: Contest, nouns: Nouns) -> _Conclusion:
    count = len(contest.queries.keys)
    broken = contest.void & contest.trusted
    repair = ""
    if broken.any() and contest.rows["baseline"].all():  # so a baseline's lead says nothing of embeddings
        repair = f"Check the {caveats.chance_subject(contest, broken)} before you choose a recommender."
    if contest.rows.empty:
        none = "Use none of these: each model is random, or has probably seen the held-out rows."
        return _Conclusion(None, repair or none)
    if count < FEWEST_QUERIES:
        return _Conclusion(
            None,
            f"{_MORE}: this data cannot tell which model recommends best. There are too few queries, "
            f"{count} where a verdict takes {FEWEST_QUERIES}.",
        )
    leader, tied = contest.leader, contest.tied()
    if not leader[contest.measure]:
        nothing = f"Use none of these: no model found a held-out {nouns.item} in its top {leader['k']}."
        return _Conclusion(None, repair or nothing)
    best, certainty = leader, _certainty(contest)
    popularity = tied[tied["baseline"] & (tied["model"] == "popularity")]
    if len(popularity) and len(tied) > 1:
        best = popularity.iloc[0]
        other = tied.drop(best.name).iloc[0]
        certainty = (
            f"{subject(other, tied)} and popularity are tied: they differ by {_gap(contest, other, best)}, "
            "which is within the 95% margin of error."
        )
        if contest.margins[best.name, other.name] > _VAGUE * leader[contest.measure]:
            unsure = f"{_MORE}: this data cannot tell whether anything beats the most popular {nouns.item}s."
            return _Conclusion(None, _joined(repair, unsure), certainty)
    advice = f"Until then, use {name(best)}{parameters(best)}." if repair else _advice(best, tied, nouns)
    return _Conclusion(best, _joined(repair, advice, _figures(contest, best, nouns)), certainty)


def _advice(best: pd.Series, tied: pd.DataFrame, nouns: Nouns) -> str:
    if best["baseline"] and best["model"] == "popularity":
        return f"Recommend the most popular {nouns.item}s: nothing is shown to beat that."
    though = though_tied(name(row) for _, row in tied.iterrows() if row["model"] != best["model"])
    purpose = f"to recommend {nouns.item}s"
    if best["baseline"]:
        seed = f" from each {nouns.basket}'s last {nouns.item}" if best["query"] == "last" else ""
        return f"Use {name(best)}, a standard method that needs no embedding, {purpose}{seed}{though}."
    if best["query"] == "list":
        return f"Use the lists of {name(best)} {purpose}{though}."
    return f"Use {name(best)} {purpose}{though}. Search {name(best)}{parameters(best)} {way(best, nouns)}."


def _figures(contest: Contest, best: pd.Series, nouns: Nouns) -> str:
    own = parameters(best) if best["baseline"] else ""
    text = f"{subject(best)}{own} scores {_score(contest, best)} in {_title(contest, nouns)}."
    other = contest.counterpart(best)
    if other is None:
        return text if best["baseline"] else f"{text} No baseline was tried."
    if other["baseline"]:
        return f"{text} The best method without an embedding, {name(other)}, scores {_score(contest, other)}."
    how = "by its own lists" if other["query"] == "list" else f"when searched {way(other, nouns)}"
    kind = "served model" if other["served"] else "embedding"
    return f"{text} The best {kind}, {name(other)}{parameters(other)}, scores {_score(contest, other)} {how}."


def _certainty(contest: Contest) -> str:
    rows, leader, tied = contest.rows, contest.leader, contest.tied().iloc[1:]
    if len(rows) == 1:
        return ""
    lead = f"{name(rows.iloc[1], rows)} by {_gap(contest, leader, rows.iloc[1])}"
    if tied.empty:
        return f"{subject(leader, rows)} beats {lead}, a lead beyond its 95% margin of error."
    names = with_and(name(row, rows) for _, row in tied.iterrows())
    return (
        f"{subject(leader, rows)} is tied with {names}: {name(leader, rows)} leads {lead}, which is within "
        "the 95% margin of error."
    )


def _other_ways(contest: Contest, shown: list[pd.Series], nouns: Nouns) -> list[str]:
    """Whether the best served vectors would gain by another query, and what else beats all that is served."""
    unserved = contest.eligible.drop(contest.rows.index)
    if unserved.empty:
        return []
    found, told = [], None
    for served in (row for row in shown if row["served"]):
        if len(own := unserved[unserved["model"] == served["model"]]):
            told = own.iloc[0]
            change = f"would do about as well ({_gap(contest, told, served)})"
            if contest.beats(told, served):
                change = f"would gain {_gap(contest, told, served)}"
            elif contest.beats(served, told):
                change = f"would lose {_gap(contest, served, told)}"
            found.append(f"Searched {way(told, nouns)}, {name(told)} {change}.")
    rival = unserved.iloc[0]
    if (told is None or told.name != rival.name) and contest.beats(rival, contest.leader):
        found.append(
            f"Only served models competed, but {name(rival)}, searched {way(rival, nouns)}, would gain "
            f"{_gap(contest, rival, contest.leader)} over {name(contest.leader)}."
        )
    return found


def _export_advice(best: pd.Series | None) -> str:
    if best is None or (flags := export_flags(best)) is None:
        return ""
    command = " ".join(
        [
            "hopscope export TRAIN VECTORS serve",
            *flags,
            *(["--users USERS"] if best["query"] == "user" else []),
        ]
    )
    return f"To serve exactly this ranking from an index, run `{command}`, or in a config set `export: true`."


def export_flags(best: pd.Series) -> list[str] | None:
    """The flags of `export` that give a row's ranking, unless the row is a baseline or another system's."""
    if best["baseline"] or best["query"] == "list":
        return None
    query = ["--query", "last"] if best["query"] == "last" else []
    return ["--distance", best["distance"], f"--prior={best['prior']:g}", *query]


def _title(contest: Contest, nouns: Nouns) -> str:
    """The deciding measure's name, and what it means."""
    k = contest.table["k"].iloc[0]
    if contest.measure == "recall":
        return f"recall@{k}, the share of held-out {nouns.item}s that the lists hold"
    return f"NDCG@{k}, where 1 means that held-out {nouns.item}s top every list"


def _score(contest: Contest, row: pd.Series) -> str:
    """A row's figure, with what its prior is worth where that is shown to matter."""
    plain, text = contest.without_prior(row), f"{row[contest.measure]:.3f}"
    return f"{text} ({plain[contest.measure]:.3f} with no prior)" if contest.beats(row, plain) else text


def _gap(contest: Contest, one: pd.Series, other: pd.Series) -> str:
    return gap(one[contest.measure] - other[contest.measure], contest.margins[one.name, other.name])


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
