import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopscope.comparison.decision import Reason, Standing, decide
from hopscope.io.provenance import Provenance
from hopscope.report.advice import verdict_on
from hopscope.report.bars import chart_of
from hopscope.report.document import render_answers, render_page
from hopscope.report.markup import Column, Table
from hopscope.report.overview import overview
from hopscope.report.sections import Section
from hopscope.report.verdicts import Card, DatasetCards
from hopscope.uses.page import overview_text
from hopscope.uses.values import Outcome

MADE_FROM = Provenance("", {}, {})
STANDINGS = [
    Standing("knn", 0.6, 0.5, 0.8, baseline=True, label="item kNN", meaning="counts <pairs>"),
    Standing("<b>", 0.5, 0.4, 0.6),
    Standing("noise", -0.1, -0.2, 0, caveat="at chance"),
    Standing("broken", np.nan, np.nan, np.nan),
]
SENTENCES = {"leak": lambda: "LEAK.", "part": lambda: "PART.", "few": lambda: "FEW."}
REASONS = [Reason("leak", "voids"), Reason("part", "limits")]


def verdict_of(standings, reasons=(), use="recommending", **choice):
    decision = decide("Hits", standings, lambda one, other: 0.2, reasons, **choice)
    return verdict_on(use, decision, "to recommend", SENTENCES, "Run `hopscope export`.")


VERDICT = verdict_of(STANDINGS, REASONS)


def in_sight(html):
    """The text of the first screen that no fold hides."""
    answer = html[html.index("<main>") : html.index("<nav")]
    while (folded := re.sub(r"(?s)<details[^>]*>((?!<details).)*?</details>", "", answer)) != answer:
        answer = folded
    return " ".join(re.sub(r"<[^>]*>", " ", re.sub(r"</?(a|code)\b[^>]*>", "", answer)).split())


def test_bars_and_intervals_share_an_axis_that_includes_zero():
    chart = chart_of(VERDICT.decision)
    pick, tied, noise, broken = chart.bars
    assert [bar.role for bar in chart.bars] == ["pick", "tied", "", ""]
    assert chart.zero == pytest.approx(20)
    assert [*pick.length, *pick.whisker] == pytest.approx([20, 60, 70, 30])
    assert [*noise.length, *noise.whisker] == pytest.approx([10, 10, 0, 20])
    assert (tied.figure, broken.figure, broken.length, broken.whisker) == ("0.500", "–", None, None)
    assert chart_of(verdict_of(STANDINGS[3:]).decision) is chart_of(verdict_of([]).decision) is None


def test_a_long_chart_folds_neither_a_tie_nor_a_baseline():
    rows = [Standing(f"m{place}", 1 - place / 57, 0, 1, baseline=place == 19) for place in range(20)]
    chart = chart_of(verdict_of(rows).decision)
    assert [bar.name for bar in chart.bars[9:]] == ["m9", "m10", "m11", "m19"]
    assert len(chart.folded) == 7


def test_a_card_shows_what_may_reverse_it_and_ends_with_the_next_step():
    text = in_sight(render_page("T", [Card("T", VERDICT)], [], MADE_FROM))
    assert "LEAK." in text
    assert "PART." not in text
    assert "&lt;b&gt; tied 0.500 noise -0.100 at chance" in text
    assert text.endswith("Run hopscope export.")


def test_several_datasets_open_on_the_table_whose_cells_lead_to_their_cards():
    answers = [DatasetCards(f"set{number}", [Card("T", VERDICT)], []) for number in range(12)]
    html = render_answers("Run", answers, [], MADE_FROM, [Section("Overall", ["knn ranks best."])])
    text = in_sight(html)
    assert all(f"set{number} T T item kNN Hits 0.600 &lt;b&gt; 0.500 tied" in text for number in range(12))
    assert text.count("LEAK.") == 12
    assert text.index("set11") < text.index("Overall")
    targets = set(re.findall(r'href="#([^"]+)"', html))
    assert sum(target.startswith("dataset-") for target in targets) == 12
    assert all(html.count(f'id="{target}"') == 1 for target in targets)


def test_a_page_explains_the_terms_that_it_uses_and_no_others():
    html = render_page("T", [Card("T", VERDICT)], [Section("S", ["Set `placement`."])], MADE_FROM)
    assert 'id="term-margin"' in html
    assert "term-placement" not in html


@given(st.lists(st.floats(0, 1), min_size=1, max_size=6), st.booleans())
def test_the_table_agrees_with_the_headline_and_the_chart(values, prefers_last):
    rows = [Standing(f"m{place}", value, value, value) for place, value in enumerate(values)]
    card = Card("T", verdict_of(rows, prefer=lambda level: level[-prefers_last]))
    ((_, _, pick, figure, _, result),) = overview([DatasetCards("d", [card], [])]).rows
    (bar,) = [bar for bar in card.chart.bars if bar.role == "pick"]
    assert (pick, figure) == (bar.name, f"Hits {bar.figure}")
    assert card.verdict.answer.startswith(f"Use {pick} ")
    assert (
        (result == "tied")
        == ("tied" in card.verdict.answer)
        == any(one.role == "tied" for one in card.chart.bars)
    )


def test_a_failed_check_says_so_and_names_its_culprits_first():
    culprits = Table("Culprits", [Column("group", ["jazz"], is_text=True)])
    card = Card("Check", replace(verdict_of([]), answer="Keep the old.", next_step=""), False, [culprits])
    html = render_page("Check", [card], [], MADE_FROM)
    assert 'class="verdict failed"' in html
    assert in_sight(html) == "failed Keep the old. Culprits group jazz"


def test_a_run_ends_with_a_row_for_each_answer_and_only_what_voids_one():
    verdicts = [
        VERDICT,
        verdict_of(STANDINGS, use="reading"),
        verdict_of([], [Reason("few", "blocks")], "diversity"),
    ]
    by_use = {verdict.use: Outcome({}, verdict) for verdict in verdicts}
    table, beneath = overview_text(dict.fromkeys("abc", by_use)).split("\n\n")
    assert [line.split()[-1] for line in table.splitlines()[3:]] == ["tied", "tied", "pick"] * 3
    assert [line.split()[-1] for line in beneath.splitlines()] == ["LEAK.", "FEW."] * 3
