"""Outcomes on disk: a folder for each while a run goes on, and at its end the tables of all datasets."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from hopscope.comparison.verdicts import Verdict, decision_table, verdict_of, verdict_table
from hopscope.core.lazy import Lazy
from hopscope.core.nouns import Nouns
from hopscope.io.store.files import load_table, save_table
from hopscope.io.store.old_tables import load_result, load_verdicts
from hopscope.io.store.written import gathered_tables
from hopscope.uses import registry
from hopscope.uses.base import SHARED_TABLES
from hopscope.uses.values import Outcome

Outcomes = Mapping[str, Mapping[str, Outcome]]  # by dataset and use


def save_outcome(paths: Mapping[str, str], outcome: Outcome) -> None:
    """`paths` has a file for each of the use's tables and of the SHARED_TABLES."""
    tables = {**outcome.tables, **_shared_tables(outcome)}
    for name, path in paths.items():
        save_table(path, tables[name])


def gather(results: Path, answered: Mapping[str, Mapping[str, str | Verdict]]) -> None:
    """Write the tables of all datasets. Each dataset and use has its outcome's folder, or a verdict alone."""
    rows: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for dataset, by_use in answered.items():
        for name, answer in by_use.items():
            if isinstance(answer, Verdict):
                tables = _shared_tables(Outcome({}, answer))
            else:
                stems = {**registry.uses()[name].tables, **{stem: stem for stem in SHARED_TABLES}}
                tables = {stem: load_table(Path(answer, f"{own}.parquet")) for own, stem in stems.items()}
            for stem, table in tables.items():
                rows[stem].append(table.assign(dataset=dataset)[["dataset", *table]])
    for stem, parts in rows.items():
        save_table(results / f"{stem}.parquet", pd.concat(parts, ignore_index=True))


def load_outcomes(results: Path, nouns: Mapping[str, Nouns] | None = None) -> Outcomes:
    """Every outcome in a results folder of any format version. A table that it lacks is left out."""
    stored = Lazy({stem: partial(load_result, path) for stem, path in gathered_tables(results).items()})

    def rows_of(stem: str, dataset: str, use: str | None = None) -> pd.DataFrame:
        table = stored[stem][stored[stem]["dataset"] == dataset].drop(columns="dataset")
        return (table[table.pop("use") == use] if use else table).reset_index(drop=True)

    outcomes: dict[str, dict[str, Outcome]] = {}
    verdicts, standings = load_verdicts(results)
    for _, row in verdicts[verdicts["use"].isin(registry.uses())].iterrows():
        dataset = row["dataset"]
        bars = standings[(standings["dataset"] == dataset) & (standings["use"] == row["use"])]
        verdict = verdict_of(row, bars.drop(columns=["dataset", "use"]))
        stems = {name: stem for name, stem in registry.uses()[verdict.use].tables.items() if stem in stored}
        if not any((stored[stem]["dataset"] == dataset).any() for stem in stems.values()):
            stems = {}
        tables = Lazy({name: partial(rows_of, stem, dataset) for name, stem in stems.items()})
        notes = tuple(rows_of("notes", dataset, verdict.use)["note"]) if "notes" in stored else ()
        outcome = Outcome(tables, verdict, notes, dataset, (nouns or {}).get(dataset, Nouns()))
        outcomes.setdefault(dataset, {})[verdict.use] = outcome
    return outcomes


def _shared_tables(outcome: Outcome) -> dict[str, pd.DataFrame]:
    notes = pd.DataFrame({"note": outcome.notes}, dtype="str")
    tables = {"standings": decision_table(outcome.verdict.decision), "notes": notes}
    with_use = {
        name: table.assign(use=outcome.verdict.use)[["use", *table]] for name, table in tables.items()
    }
    return {"verdicts": verdict_table([outcome.verdict]), **with_use}
