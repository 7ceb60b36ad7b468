"""The report of a study: each use's verdict, then its evidence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import takewhile

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.io.provenance import Provenance
from hopscope.report import tables
from hopscope.report.document import Answer, render_answers
from hopscope.report.sections import Picture, Section
from hopscope.report.verdicts import INTRODUCTIONS, USE_TITLES
from hopscope.uses.reading.results import ReadingResults
from hopscope.uses.reading.sections import reading_sections, rows_of


def render_report(
    results: ReadingResults,
    made_from: Provenance,
    uses: Mapping[str, Mapping[str, Sequence[Section]]] | None = None,
) -> str:
    """`uses` has the sections of the uses other than reading, by dataset and use."""
    names = list(results.summary["dataset"].unique())
    answers, evidence = [], defaultdict[str, list[Section]](list)
    for name in names:
        own = ReadingResults(**{key: rows_of(table, dataset=name) for key, table in vars(results).items()})
        rows = own.verdicts.reindex(columns=[field.name for field in fields(Verdict)], fill_value="").to_dict(
            "split"
        )["data"]
        notes = next(iter(own.networks.get("notes", pd.Series()).dropna()), "").splitlines()
        answers.append(Answer(name, [Verdict(*row) for row in rows], [*made_from.notes, *notes]))
        others = [_brief(use, sections) for use, sections in (uses or {}).get(name, {}).items() if sections]
        for section in (*reading_sections(own), *others):
            is_first = not evidence[section.title]
            evidence[section.title].append(Section(name, section.parts, open=is_first))
    sections = [
        Section(title, parts if len(names) > 1 else parts[0].parts) for title, parts in evidence.items()
    ]
    data = [
        Section("The networks (Table 1)", [tables.network_table(results.networks)]),
        Section("What each filter kept", [tables.funnel_table(results.funnel)]),
    ]
    title = f"Which embedding to use for {', '.join(names)}"
    return render_answers(title, answers, [*sections, Section("The data", data)], made_from)


def _brief(use: str, sections: Sequence[Section]) -> Section:
    """The use up to its first table or figure, with the rest folded."""
    first, *later = sections
    shown = 1 + len(list(takewhile(lambda part: isinstance(part, str), first.parts)))
    rest = first.parts[shown:]
    title = "As a figure" if all(isinstance(part, Picture) for part in rest) else "In more detail"
    folded = [one for one in (Section(title, rest), *later) if one.parts]
    return Section(USE_TITLES[use], [INTRODUCTIONS[use], *first.parts[:shown], *folded])
