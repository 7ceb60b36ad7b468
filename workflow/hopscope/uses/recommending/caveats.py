"""What may void the verdict for recommending, and what it leaves out."""

import json

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.measures.retrieval.chance import FEWEST_QUERIES
from hopscope.uses.recommending.contest import Contest, Shared
from hopscope.uses.recommending.words import gap, name, percent, settings, subject

_EVEN = 0.95  # models that can offer this share of what the widest can are in an even contest
_MANY_UNANSWERED = 0.1  # of the queries


def chance_subject(contest: Contest, rows: pd.Series) -> str:
    """Whose vectors the marked `rows` are: a model's, or only its users' where its items do better."""
    table, sides = contest.table, []
    whole = contest.clueless.groupby(table["model"]).transform("all")
    whole &= (table["query"] != "user").groupby(table["model"]).transform("any") | ~table["served"]
    for kind, marked in (("vectors", rows & whole), ("user vectors", rows & ~whole)):
        if marked.any():
            sides.append(f"{kind} of {with_and(table.loc[marked, 'model'].unique())}")
    return " and the ".join(sides)


def alerts(contest: Contest, nouns: Nouns) -> list[str]:
    table, found = contest.table, []
    if (void := contest.void & contest.trusted).any():
        found.append(
            f"The {chance_subject(contest, void)} are no better than chance, and were left out. The likely "
            "cause is rows in another order than their ids (give each row's id), or else failed training."
        )
    if (popular := contest.clueless & ~contest.void & contest.trusted).any():
        found.append(
            f"The {chance_subject(contest, popular)} know only what is popular: among {nouns.item}s of like "
            "popularity they are no better than chance. Check that their rows are in the order of their ids."
        )
    if len(seen := table.loc[table["seen"], "model"].unique()):
        found.append(f"{with_and(seen)} probably saw the held-out rows in training, and cannot be chosen.")
    if len(doubtful := table.loc[~table["seen"] & (table["test_only_vectors"] > 0), "model"].unique()):
        names = with_and(doubtful)
        found.append(
            f"{names} {'knows' if len(doubtful) == 1 else 'know'} {nouns.item}s that only the test has: if "
            f"training saw the test, the figures of {names} are too high. If those {nouns.item}s are simply "
            "new, list them in `catalogue` (--catalogue)."
        )
    for _, row in contest.rows[contest.rows["served"]].iterrows():
        if (silent := row["queries_without_vector"] / row["queries"]) >= _MANY_UNANSWERED:
            found.append(
                f"{name(row)} has no {'list' if row['query'] == 'list' else 'vector'} for {percent(silent)} "
                f"of the {nouns.basket}s, who score 0. Give them what they are served, or leave them out of "
                "the test."
            )
    if (table["query"] == "user").any() and (table["baseline"] & (table["query"] == "last")).any():
        found.append(
            f"The baselines saw only each {nouns.basket}'s last {nouns.item}, while user vectors know all of "
            "them. Leave out `query` (--query) for an even contest."
        )
    return found


def unevenness(contest: Contest, shared: Shared | None, nouns: Nouns) -> tuple[str, bool]:
    """Which models can offer less than others and how that matters, and whether it overturns the leader."""
    rows = contest.eligible.drop_duplicates("model")
    narrow = rows[rows["offerable"] < _EVEN * rows["offerable"].max()]
    if shared is None or narrow.empty or contest.rows.empty:
        return "", False
    widest = rows.loc[rows["offerable"].idxmax()]
    least, most = (percent(share) for share in (narrow["offerable"].min(), narrow["offerable"].max()))
    text = (
        f"The contest is uneven: {with_and(name(row) for _, row in narrow.iterrows())} can offer only "
        f"{least if least == most else f'{least} to {most}'} of the {nouns.item}s, and {name(widest)} "
        f"{'all' if widest['offerable'] == 1 else percent(widest['offerable'])} of them."
    )
    if shared.queries < FEWEST_QUERIES:
        return (
            f"{text} Too few held-out {nouns.item}s are open to all models to compare on those alone.",
            False,
        )
    leader, ordered = (
        contest.leader,
        contest.eligible.iloc[np.argsort(-shared.values[contest.eligible.index])],
    )
    rivals = ordered[ordered.index.isin(contest.rows.index) & (ordered["model"] != leader["model"])]
    if rivals.empty:
        return text, False
    rival = rivals.iloc[0]
    lead, margin = (
        shared.values[leader.name] - shared.values[rival.name],
        shared.margins[leader.name, rival.name],
    )
    overturned = bool(holds(-lead, margin))
    standing = f"{name(leader)} and {name(rival)} are tied"
    if holds(lead, margin):
        standing = f"{name(leader)} still beats {name(rival)}, by {gap(lead, margin)}"
    elif overturned:
        standing = f"{name(rival)} beats {name(leader)}, by {gap(-lead, margin)}"
    return f"{text} Counting only the held-out {nouns.item}s that all can offer, {standing}.", overturned


def coverage(contest: Contest, shown: list[pd.Series], nouns: Nouns) -> list[str]:
    """What the figures rest on. `shown` are the rows that the answer names."""
    queries, size = contest.queries, len(contest.queries.counts)
    asked = f"{len(queries.keys):,} {nouns.basket}s and {size:,} {nouns.item}s"
    if queries.graph:
        asked = f"the held-out links of {len(queries.keys):,} {nouns.item}s"
    parts = [f"This was measured offline, on {asked}, and not on how people respond."]
    if unknown := np.mean(queries.wanted.indices >= size):
        source = "train" if queries.train_columns is None else "the catalogue"
        parts.append(
            f"{percent(unknown).capitalize()} of the held-out {nouns.item}s are not in {source}, so no "
            "embedding or baseline can offer them."
        )
    for row in shown:
        offered = percent(row["catalogue_share"])
        if row["offerable"] < 1:
            reach = f"{percent(row['offerable'])} of the {nouns.item}s"
            limit = " (see `max_items`)" if row["baseline"] else ""
            parts.append(f"{subject(row)} can offer {reach}{limit}, and ever offered {offered}.")
        elif row is shown[0]:
            parts.append(f"Between them, the lists of {name(row)} hold {offered} of the {nouns.item}s.")
        if mute := row["queries_without_vector"]:
            lacking = "list" if row["query"] == "list" else "vector"
            parts.append(f"{subject(row)} has no {lacking} for {mute:,} of the {nouns.basket}s, who score 0.")
        if edge := json.loads(row["at_edge"]):
            parts.append(
                f"The best setting of {name(row)} ({settings(edge)}) is at the edge of those tried, so "
                f"{name(row)} may do better beyond that edge."
            )
    return parts
