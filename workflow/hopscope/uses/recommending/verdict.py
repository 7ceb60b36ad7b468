"""The decision for recommending, in words."""

import shlex
from dataclasses import replace

import pandas as pd

from hopscope.comparison.decision import Decision
from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.report.advice import Sentences, shown, verdict_on
from hopscope.uses.recommending import USE
from hopscope.uses.recommending.decision import row_to_export
from hopscope.uses.recommending.words import name, percent, way

_CHECK_ORDER = "If they come from elsewhere, check that their rows are in the order of their ids."


def worded(decision: Decision, table: pd.DataFrame, measure: str, nouns: Nouns) -> Verdict:
    """`table` is marked by the decision, which went by its column `measure`."""
    is_rail = (table["query"] == "last").any()
    purpose = f"for a rail of similar {nouns.item}s" if is_rail else f"to recommend {nouns.item}s"
    purpose = "to predict links" if "roc_auc" in table else purpose
    verdict = verdict_on(USE.name, decision, purpose, _sentences(decision, nouns), next_step(table))
    if decision.pick is None:
        return verdict
    pick, evidence = table.loc[decision.pick.row], [verdict.certainty]
    served = table[table["served"] & ~table["seen"] & ~(is_rail & (table["query"] == "user"))]
    second = decision.runner_up and decision.runner_up.row  # the evidence has its figure already
    if len(served) and not pick["served"] and served[measure].idxmax() != second:
        best = served.loc[served[measure].idxmax()]
        how = {"user": "by its user vectors", "list": "by its lists"}.get(best["query"], "by dot product")
        how += " and a prior" if best["prior"] > 0 else ""
        evidence.append(f"Searched {how} instead, {best['model']} has {shown(decision, best[measure])}.")
    if is_rail and decision.tied:
        share = percent(pick["catalogue_share"])
        evidence.append(f"Among the tied, {decision.pick.name} covers most of the catalogue, {share}.")
    search = f" Search it {way(pick, nouns)}." if pd.notna(pick["distance"]) else ""
    return replace(verdict, answer=verdict.answer + search, certainty=" ".join(evidence))


def next_step(table: pd.DataFrame, command: str = "") -> str:
    """What to do with a marked table. `command` exports its `row_to_export` from the user's own files."""
    if (row := row_to_export(table)) is None:
        if not table["best"].any():
            return "Evaluate again with more test rows or other models."
        return f"Confirm {name(table[table['best']].iloc[0])} in an online test."
    subject = "it" if row["best"] else f"the best embedding, {row['model']},"
    if command:
        return f"To serve {subject} from an index, run `{command}`."
    flags = export_flags(row, table)
    if "roc_auc" in table:  # only arcs are searched in other ways than by the node
        flags += ["--graph", *["--directed"] * bool(table["query"].isin(["mean", "user"]).any())]
    generic = shlex.join(["hopscope", "export", "TRAIN", "VECTORS", "serve", *flags])
    return (
        f"To serve {subject} from an index, take serving/ from a run with `export: true`, or run `{generic}`."
    )


def export_flags(row: pd.Series, table: pd.DataFrame) -> list[str]:
    """The flags of `export` that give a row's ranking. By default it serves a model's user vectors."""
    has_own = table.loc[table["model"] == row["model"], "query"].isin(["user", "node"]).any()
    is_default = row["query"] in ("user", "node") or (row["query"] == "mean" and not has_own)
    query = [] if is_default else ["--query", row["query"]]
    timed = [f"--half-life={row['half_life']:g}"] if row["prior"] and pd.notna(row["half_life"]) else []
    return ["--distance", row["distance"], f"--prior={row['prior']:g}", *timed, *query]


def _sentences(decision: Decision, nouns: Nouns) -> Sentences:
    baskets, items = f"{nouns.basket}s", f"{nouns.item}s"

    def vectors(models: list[str], only_users: bool) -> str:
        return f"The {'user ' if only_users else ''}vectors of {with_and(models)}"

    return {
        "too_few_queries": lambda count, fewest: (
            f"This data cannot tell which model recommends best: a verdict takes {fewest} test {baskets}, "
            f"and it has {count}."
        ),
        "nothing_found": lambda: f"Use none of these: no model found any of the held-out {items}.",
        "too_vague": lambda highest, margin: (
            f"This data cannot tell whether anything beats the most popular {items}: the best "
            f"{decision.measure} is {shown(decision, highest)}, with a 95% margin of "
            f"{shown(decision, margin)}."
        ),
        "trained_on_all": lambda models: (
            f"The vectors of {with_and(models)} were set aside, since only a `train_path` is known not to "
            "have seen the test."
        ),
        "stale": lambda models: (
            f"The vectors of {with_and(models)} were set aside, since the split has changed after they were "
            "saved. Train them on today's train.csv."
        ),
        "finds_test_items": lambda models: (
            f"The vectors of {with_and(models)} were set aside, since they find {items} that only the test "
            f"has. If they come from the content of new {items}, name those in `catalogue`."
        ),
        "sampled_candidates": lambda models: (
            f"The lists of {with_and(models)} were set aside, since they hold all the held-out {items}, as "
            "sampled candidates do. Give lists that rank the whole catalogue."
        ),
        "knows_test_items": lambda models: (
            f"Some {items} that only the test has are known to {with_and(models)}. If training saw the test, "
            "the figures are too high."
        ),
        "at_chance": lambda **whose: (
            f"{vectors(**whose)} are no better than chance, and were set aside. {_CHECK_ORDER}"
        ),
        "only_popularity": lambda **whose: f"{vectors(**whose)} know only what is popular. {_CHECK_ORDER}",
        "unanswered": lambda models, share, lists: (
            f"{with_and(models)} {'has' if len(models) == 1 else 'have'} no {'list' if lists else 'vector'} "
            f"for {percent(share)} of the {baskets}, who score 0."
        ),
        "cold_starts": lambda share, model: (
            f"{percent(share).capitalize()} of the test {baskets} have no history, so serve them by {model}. "
            "The verdict leaves them out, and the table counts them."
        ),
        "wins_on_fewer_items": lambda model, share: (
            f"{model} can offer only {percent(share)} of the {items}, and is better on those."
        ),
        "offline": lambda queries, items: (
            f"This is an offline test of {queries:,} {baskets}, with {items:,} {nouns.item}s to rank."
        ),
        "outside_catalogue": lambda share: (
            f"{percent(share).capitalize()} of the held-out {items} are outside the catalogue, and count as "
            "misses."
        ),
    }
