import re
from dataclasses import replace

import numpy as np
import pytest

from hopscope.comparison.verdicts import Standing, Verdict, standings_table, with_standings
from hopscope.io.provenance import Provenance
from hopscope.report.bars import chart_of
from hopscope.report.document import render_answers, render_page
from hopscope.report.markup import Column, Table
from hopscope.report.sections import Section
from hopscope.report.verdicts import Answer, Card
from hopscope.uses.page import verdict_text

MADE_FROM = Provenance("", {}, {})
STANDINGS = standings_table(
    "hits",
    [
        Standing("knn", 0.6, 0.5, 0.8, baseline=True, label="item kNN", meaning="counts <pairs>"),
        Standing("<b>", 0.5, 0.4, 0.6),
        Standing("noise", -0.1, -0.2, 0, caveat="at chance"),
        Standing("broken", np.nan, np.nan, np.nan),
    ],
)
VERDICT = Verdict(
    "x", "knn", None, ["<b>"], "Use knn. It leads.", "Sure. Very.", "All. Nearly.", "Leak. Mind."
)
CHARTED = with_standings(VERDICT, STANDINGS)


def in_sight(html):
    """The text of the first screen that no fold hides."""
    answer = html[html.index("<main>") : html.index("<nav")]
    return " ".join(re.sub(r"<[^>]*>", " ", re.sub(r"(?s)</summary>.*?</details>", "", answer)).split())


def test_bars_and_intervals_share_an_axis_that_includes_zero():
    chart = chart_of(CHARTED.decision)
    pick, tied, noise, broken = chart.bars
    assert [bar.role for bar in chart.bars] == ["pick", "tied", "", ""]
    assert chart.zero == pytest.approx(20)
    assert [*pick.length, *pick.whisker] == pytest.approx([20, 60, 70, 30])
    assert [*noise.length, *noise.whisker] == pytest.approx([10, 10, 0, 20])
    assert (tied.figure, broken.figure, broken.length, broken.whisker) == ("0.500", "–", None, None)
    assert chart_of(with_standings(VERDICT, STANDINGS[3:]).decision) is chart_of(VERDICT.decision) is None


def test_a_long_chart_folds_neither_the_pick_nor_a_baseline():
    rows = [Standing(f"m{place}", 1 - place / 30, 0, 1, baseline=place == 19) for place in range(20)]
    chart = chart_of(
        with_standings(Verdict("x", "m15", None, [], ""), standings_table("hits", rows)).decision
    )
    assert [bar.name for bar in chart.bars[9:]] == ["m9", "m15", "m19"]
    assert len(chart.folded) == 8


def test_caveats_fold_after_their_first_sentence_but_an_alert_does_not():
    text = in_sight(render_page("T", [Card("T", CHARTED)], [], MADE_FROM))
    assert "Use knn. Beware: Leak. Mind. hits item kNN pick 0.600 baseline: counts &lt;pairs&gt;" in text
    assert "&lt;b&gt; tied 0.500 noise -0.100 at chance" in text
    assert text.endswith("It leads. How sure: Sure. What it covers: All.")


@pytest.mark.parametrize(
    "first", ["Use v1.2 at 0.5.", "Use Dr. X now!", "Fix “St. Louis” (e.g. by `a. b`).", "Use a :-( then."]
)
def test_the_headline_ends_with_the_first_sentence(first):
    card = Card("T", Verdict("x", "Dr. X", None, [], ""))
    assert card.opening(f"{first} svd is next. More.") == (first, "svd is next. More.")
    assert card.opening(first) == (first, "")


def test_many_datasets_fold_to_their_headlines_and_alerts_beneath_the_summary():
    answers = [Answer(f"set{number}", [Card("T", CHARTED)], []) for number in range(12)]
    html = render_answers("Run", answers, [], MADE_FROM, [Section("Overall", ["knn ranks best."])])
    text = in_sight(html)
    assert text.startswith("Overall knn ranks best.")
    assert all(f"set{number} T: Use knn. Beware: Leak. Mind." in text for number in range(12))
    assert html.count('class="bars"') == 12


def test_a_failed_check_says_so_and_names_its_culprits_first():
    culprits = Table("Culprits", [Column("group", ["jazz"], is_text=True)])
    card = Card("Check", Verdict("x", None, None, [], "Keep the old. It fell."), False, [culprits])
    html = render_page("Check", [card], [], MADE_FROM)
    assert 'class="verdict failed"' in html
    assert in_sight(html) == "failed Keep the old. Culprits group jazz It fell."


def test_in_a_terminal_what_was_not_looked_at_comes_before_the_long_reasons():
    lines = verdict_text(replace(VERDICT, use="reading", certainty="Sure. " + "Because. " * 100)).splitlines()
    assert lines[1:5] == [
        "  Use knn. It leads.",
        "  Beware: Leak. Mind.",
        "  How sure: Sure.",
        "  What it covers: All. Nearly.",
    ]
    assert " ".join(lines[5:]).count("Because.") == 100
