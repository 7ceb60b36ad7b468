"""A check's findings as a decision: which model to serve, and the reasons, with their figures."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing
from hopscope.uses.guarding.findings import Clues, Findings
from hopscope.uses.guarding.regressions import FEWEST
from hopscope.uses.guarding.settings import CheckSettings

NAMED = 5
_AT_CHANCE = 0.05  # of placement
_SOUND = 0.9  # of the baselines' fit
_RESCALED = 2  # a length that changed by this factor is told
_SERVED = ("ndcg", "list_ndcg", "fit")


def deciding_row(findings: Findings) -> Any:
    """The row of the table that stands for the whole check: the worst fall, or else the broadest measure."""
    table = findings.worst_first
    if findings.outcome != "passed" and table["status"].iloc[0] != "ok":
        return next(table.itertuples())
    overall = {row.measure: row for row in table[table["by"] == "all"].itertuples()}
    return next(overall[name] for name in ("ndcg", "list_ndcg", "placement", "vectors") if name in overall)


def decision_on(
    findings: Findings, settings: CheckSettings, measure: str, names: tuple[str, str]
) -> Decision:
    """`measure` names the `deciding_row`, and `names` the baselines and the candidate.

    A reason that `blocks` is one against deploying the candidate.
    """
    row, distance = deciding_row(findings), settings.distance
    baseline = Standing("baseline", row.baseline, float("nan"), float("nan"), distance, label=names[0])
    ends = row.baseline + row.low, row.baseline + row.high
    candidate = Standing("candidate", row.candidate, *ends, distance, label=names[1])
    ranked = {
        "passed": (candidate._replace(lead="best"), baseline),
        "failed": (baseline._replace(lead="best"), candidate._replace(lead="worse")),
        "undecided": (baseline, candidate),
    }[findings.outcome]
    return Decision(measure, ranked, (*_faults(findings, settings), *_doubts(findings), *_limits(findings)))


def _faults(findings: Findings, settings: CheckSettings) -> Iterator[Reason]:
    table = findings.table
    regressed = table[table["status"] == "regressed"]
    if findings.collapsed:
        yield Reason("collapsed", "blocks")
    for (kind, lost), rows in findings.lacking.groupby(["kind", "lost"], sort=False):
        fails = ("vectors" if kind == "item" else "users") in set(regressed["measure"])
        names = list(rows["name"].dropna()[:NAMED])
        figures = {"kind": kind, "count": len(rows), "names": names, "allowed": not fails}
        yield Reason("lost" if lost else "missing", "blocks" if fails else "limits", figures)
    if findings.clues and not any(by == "group" for by, _ in findings.culprits):  # a group says more
        yield from _causes(findings.clues, settings)
    placed = table[table["measure"] == "placement"].set_index(["by", "slice"], drop=False)
    if findings.culprits:
        yield Reason("culprits", "blocks", {"rows": _records(placed.loc[findings.culprits])})
    if findings.also_fallen:
        rows = placed.loc[findings.also_fallen]
        rows = rows.sort_values("change").sort_values(
            "measure", key=lambda _: rows["by"] != "all", kind="stable"
        )
        yield Reason("placement_fell", "blocks", {"rows": _records(rows), "also": bool(findings.culprits)})
    for measure in _SERVED:
        for row in _records(regressed[regressed["measure"] == measure].head(1)):
            yield Reason(f"{measure}_fell", "blocks", {"row": row})


def _causes(clues: Clues, settings: CheckSettings) -> Iterator[Reason]:
    """What the clues say of a fall in fit."""
    (before, after), worst = clues.length_spreads, clues.fallen.head(NAMED)
    length, sees_lengths = worst["length"].median(), settings.distance != "cosine"
    rescaled = sees_lengths and (length < 1 / _RESCALED or length > _RESCALED)
    if sees_lengths and after < before / 10:
        yield Reason("one_length", "blocks")
    elif clues.items_alone >= _SOUND and not rescaled:
        yield Reason("users_of_another_run", "blocks")
    elif len(worst):
        figures = {"names": list(worst["name"]), "length": length if rescaled else None}
        yield Reason("found_less", "blocks", figures)


def _doubts(findings: Findings) -> Iterator[Reason]:
    table, new = findings.table, findings.new_placements
    if findings.outdated:
        figures = {"new": findings.new_items, "items": findings.items, "most": findings.max_new}
        yield Reason("outdated", "blocks" if findings.outcome == "undecided" else "limits", figures)
    undecided = findings.worst_first.query("status == 'undecided'")
    if findings.outcome == "undecided" and len(undecided):
        yield Reason("one_baseline", "blocks", {"rows": _records(undecided)})
    if findings.outcome != "failed" and findings.agreement and findings.agreement.has_moved:
        yield Reason("moved", "voids", {"cosine": findings.agreement.as_given})
    if findings.saw_test:
        yield Reason("saw_test", "voids", {"models": list(findings.saw_test)})
    for overall in table[table["measure"] == "placement"].head(1).itertuples():
        if overall.baseline < _AT_CHANCE:
            yield Reason("baseline_at_chance", "voids", {"placement": overall.baseline})
        if len(new) >= FEWEST and overall.candidate >= _AT_CHANCE and new.mean() < overall.candidate / 3:
            yield Reason("new_misplaced", "voids", {"new": new.mean(), "others": overall.candidate})
    if findings.outcome != "failed" and len(findings.doubts):
        yield Reason("unsure", "voids", {"rows": _records(findings.doubts)})


def _limits(findings: Findings) -> Iterator[Reason]:
    table = findings.table
    measures = set(table["measure"])
    if measures == {"list_ndcg"}:
        yield Reason("lists_alone", "limits", {"queries": int(table["size"].iloc[0])})
        return
    figures = {
        "placed": len(findings.nodes),
        "items": findings.items,
        "ranked": bool(measures & {"fit", "ndcg"}),
    }
    yield Reason("compared", "limits", figures)
    if not measures & {"ndcg", "list_ndcg"} and not findings.saw_test:
        yield Reason("no_test", "limits")
    if findings.fit_excused:
        yield Reason("fit_excused", "limits")
    small = int(((table["by"] == "group") & (table["size"] < FEWEST)).sum())
    counts = {"new_items": findings.new_items, "uncovered": findings.uncovered_items, "small_groups": small}
    yield from (Reason(code, "limits", {"count": count}) for code, count in counts.items() if count)


def _records(rows: pd.DataFrame) -> list[Any]:
    return rows[["measure", "by", "slice", "baseline", "candidate"]].to_dict("records")
