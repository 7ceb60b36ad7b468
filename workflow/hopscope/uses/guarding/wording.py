"""The verdict of a check: what to do, what is to blame, how sure that is, and what was not looked at."""

from typing import NamedTuple

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.ids import counted
from hopscope.core.nouns import Nouns
from hopscope.core.words import count, with_and
from hopscope.uses.guarding.findings import Clues, Findings
from hopscope.uses.guarding.regressions import FEWEST
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.serving.wording import way_of_ranking

NAMED = 5
_AT_CHANCE = 0.05  # of placement
_SOUND = 0.9  # of the baselines' fit
_RESCALED = 2  # a length that changed by this factor is told


class Statements(NamedTuple):
    """The sentences of a verdict, which the terminal and Markdown give one to a line."""

    headline: str
    faults: list[str]
    alerts: list[str]
    certainty: list[str]
    coverage: list[str]

    def verdict(self, findings: Findings, settings: CheckSettings) -> Verdict:
        model = {"passed": "candidate", "failed": "baseline", "undecided": None}[findings.outcome]
        answer = " ".join([self.headline, *self.faults])
        certainty, coverage, alert = (" ".join(part) for part in (self.certainty, self.coverage, self.alerts))
        return Verdict("replacing", model, settings.distance, [], answer, certainty, coverage, alert)


def statements(findings: Findings, settings: CheckSettings, nouns: Nouns) -> Statements:
    headline = {
        "passed": "Passed: you can deploy the candidate, since nothing regressed.",
        "failed": "Failed: do not deploy the candidate, because it regressed.",
        "undecided": "Undecided: check against newer baselines, since these are too old to judge by.",
    }[findings.outcome]
    if findings.outcome == "passed" and len(findings.doubts):
        headline = "Passed: no fall is certain, but look at those below before you deploy."
    faults = ["The candidate has collapsed: all of its distances are the same."] if findings.collapsed else []
    faults += _lacking_vectors(findings, nouns)
    if findings.clues and not any(by == "group" for by, _ in findings.culprits):  # a group says more
        faults += _causes(findings.clues, settings, nouns)
    faults += _misplaced(findings, nouns) + _served(findings, settings, nouns)
    return Statements(
        headline,
        faults,
        _alerts(findings, settings, nouns),
        _certainty(findings, nouns),
        _coverage(findings, settings, nouns),
    )


def slice_name(row: pd.Series, settings: CheckSettings, nouns: Nouns) -> str:
    """What a row of the table is about, in a few words."""
    if row.measure == "placement":
        return _part(row, nouns)
    measure = {
        "fit": "fit to the training rows",
        "ndcg": f"held-out NDCG@{settings.k}",
        "list_ndcg": f"the lists' NDCG@{settings.k}",
        "users": f"{nouns.basket}s with a vector",
        "vectors": f"{nouns.item}s with a vector",
    }[row.measure]
    return measure + {"all": "", "known": ", new apart", "popularity": ", most popular"}[row.by]


def _part(row: pd.Series, nouns: Nouns) -> str:
    return {"all": f"all {nouns.item}s", "group": f"group “{row.slice}”"}.get(row.by, row.slice)


def _lacking_vectors(findings: Findings, nouns: Nouns) -> list[str]:
    lines, statuses = [], findings.table.groupby("measure")["status"].first()
    for (kind, lost), rows in findings.lacking.groupby(["kind", "lost"], sort=False):
        noun, measure = (nouns.item, "vectors") if kind == "item" else (nouns.basket, "users")
        if lost:
            subject = f"{counted(len(rows), f'{noun} lost its', f'{noun}s lost their')} vector"
        else:
            subject = f"{counted(len(rows), f'{noun} has', f'{noun}s have')} no vector, here or in a baseline"
        allowed = ", which `max_lost` allows" if statuses[measure] == "ok" else ""
        lines.append(f"{subject}{allowed}: {_some(list(rows['name']))}.")
        if not (lost or allowed):
            lines[-1] += " If that is meant, allow their share with `max_lost` (--max-lost)."
    return lines


def _misplaced(findings: Findings, nouns: Nouns) -> list[str]:
    placed = findings.table[findings.table["measure"] == "placement"]
    rows, lines = {(row.by, row.slice): row for row in placed.itertuples()}, []
    placement = f"Placement (how well related {nouns.item}s lie near each other, from -1 to 1)"
    if findings.culprits:
        falls = with_and(f"the {_part(rows[key], nouns)} ({_fall(rows[key])})" for key in findings.culprits)
        others = "" if findings.also_fallen else f" The other {nouns.item}s did not fall."
        lines.append(f"{placement} fell. The fall is concentrated in {falls}.{others}")
        placement = "Placement also"
    fallen = sorted(
        (rows[key] for key in findings.also_fallen), key=lambda row: (row.by != "all", row.change)
    )
    if fallen:
        lines.append(f"{placement} fell {_some([_fall_in(row, nouns) for row in fallen])}.")
    return lines


def _fall_in(row: pd.Series, nouns: Nouns) -> str:
    return (
        f"overall ({_fall(row)})" if row.by == "all" else f"in the {_part(row, nouns)} (by {-row.change:.3f})"
    )


def _served(findings: Findings, settings: CheckSettings, nouns: Nouns) -> list[str]:
    regressed = findings.table[findings.table["status"] == "regressed"]
    parts = {
        "all": "",
        "known": f"Without the {nouns.item}s and {nouns.basket}s that are new, ",
        "popularity": f"For the {findings.popular_items:,} most popular {nouns.item}s, ",
    }
    measures = {
        "ndcg": f"held-out NDCG@{settings.k} (the quality of what is recommended)",
        "list_ndcg": f"the held-out NDCG@{settings.k} of the ranked lists",
        "fit": f"the fit (how well the top {settings.k} finds the training rows again)",
    }
    lines = []
    for measure, words in measures.items():
        for row in regressed[regressed["measure"] == measure].head(1).itertuples():
            sentence = f"{parts[row.by]}{words} fell {_fall(row)}."
            lines.append(sentence[0].upper() + sentence[1:])
    return lines


def _causes(clues: Clues, settings: CheckSettings, nouns: Nouns) -> list[str]:
    """What the clues say of a fall in fit."""
    before, after = clues.length_spreads
    if settings.distance != "cosine" and after < before / 10:
        return [f"The candidate's {nouns.item} vectors all have one length, and the baseline's vary."]
    if clues.items_alone >= _SOUND and not _rescaled(clues, settings):
        return [
            f"The {nouns.basket} vectors do not fit the {nouns.item} vectors, which are sound by themselves. "
            "Check that both come from one training run."
        ]
    if clues.fallen.empty:
        return []
    worst = (
        f"The {nouns.item}s that are found less often start with {_some(list(clues.fallen['name'][:NAMED]))}."
    )
    return [worst + _rescaled(clues, settings)]


def _rescaled(clues: Clues, settings: CheckSettings) -> str:
    length = clues.fallen["length"].head(NAMED).median()
    if settings.distance == "cosine" or not (length < 1 / _RESCALED or length > _RESCALED):
        return ""
    return f" Beside the other vectors, theirs are {length:.2g} times as long as before."


def _alerts(findings: Findings, settings: CheckSettings, nouns: Nouns) -> list[str]:
    lines, table = [], findings.table
    if findings.outdated:
        lines.append(
            f"The baselines lack {count(findings.new_items)} of today's {count(findings.items)} "
            f"{nouns.item}s ({findings.new_items / findings.items:.1%}, where `max_new` allows "
            f"{100 * findings.max_new:g}%). A newer model leads by its newer data alone, and that lead can "
            "hide a fault."
        )
    for overall in table[table["measure"] == "placement"].head(1).itertuples():
        if overall.baseline < _AT_CHANCE:
            lines.append(
                f"The baseline's own placement is {overall.baseline:z.2f}, no better than random vectors, "
                "so a pass says nothing for the candidate."
            )
        new = findings.new_placements
        if len(new) >= FEWEST and new.mean() < overall.candidate / 3 and overall.candidate >= _AT_CHANCE:
            lines.append(
                f"The new {nouns.item}s are placed badly: {new.mean():z.2f}, against "
                f"{overall.candidate:.2f} for the others. That fails nothing, since no baseline has them, "
                "but check their vectors."
            )
    if findings.outcome != "failed" and len(unsure := findings.doubts):
        falls = [
            f"{slice_name(row, settings, nouns)} ({row.change:.3f}, {count(row.size)} measured)"
            for row in unsure.itertuples()
        ]
        lines.append(
            f"Some falls exceed the tolerance, but are too few or too scattered to be sure: {_some(falls)}."
        )
    return lines


def _certainty(findings: Findings, nouns: Nouns) -> list[str]:
    noise = f"The tolerance allows for the noise between the {findings.baselines} baselines."
    if findings.baselines == 1:
        noise = "With one baseline, the noise of retraining was not measured."
    lines = [f"A fall counts only if it exceeds both its 95% margin of error and a tolerance. {noise}"]
    if findings.fit_excused:
        lines.append(
            f"The candidate finds the training {nouns.item}s again less often. That fails nothing, since the "
            "held-out rows show it to be no worse."
        )
    return lines


def _coverage(findings: Findings, settings: CheckSettings, nouns: Nouns) -> list[str]:
    table, item = findings.table, nouns.item
    measures = set(table["measure"])
    if measures == {"list_ndcg"}:
        return [f"Only the lists of {count(table['size'].iloc[0])} held-out {nouns.basket}s were compared."]
    lines = [f"Placement was compared for {count(len(findings.nodes))} of {count(findings.items)} {item}s"]
    if measures & {"fit", "ndcg"}:
        lines[0] += f", and recommendations ranked {way_of_ranking(settings, nouns, graph=findings.graph)}."
    else:
        lines[0] += f", by {settings.distance} distance."
    if not measures & {"ndcg", "list_ndcg"}:
        lines.insert(
            0, "Without held-out rows (--test), the quality of new recommendations was not measured."
        )
    if findings.new_items:
        new = counted(findings.new_items, f"new {item} has", f"new {item}s have")
        known = len(findings.new_placements)
        lines.append(
            f"{new} no baseline to fall from"
            + (f"; their placement is {findings.new_placements.mean():z.2f}." if known else ".")
        )
    if findings.uncovered_items:
        left_out = counted(findings.uncovered_items, f"{item} has", f"{item}s have")
        lines.append(
            f"{left_out} no vector in any embedding, as with a trainer that leaves out rare {item}s."
        )
    if small := int(((table["by"] == "group") & (table["size"] < FEWEST)).sum()):
        lines.append(
            f"{counted(small, 'group has', 'groups have')} under {FEWEST} placed {item}s, too few to fail."
        )
    return lines


def _fall(row: pd.Series) -> str:
    return f"from {row.baseline:z.3f} to {row.candidate:z.3f}"


def _some(names: list[str]) -> str:
    more = [f"{len(names) - NAMED:,} more"] if len(names) > NAMED else []
    return with_and([*names[:NAMED], *more])
