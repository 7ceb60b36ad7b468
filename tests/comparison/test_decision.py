import math

from hypothesis import given
from hypothesis import strategies as st

from hopscope.comparison.decision import Reason, Standing, decide
from hopscope.comparison.verdicts import decision_table, verdict_of, verdict_table
from hopscope.report.advice import verdict_on
from hopscope.report.bars import chart_of

SENTENCES = {"few": lambda rows: f"There are only {rows} rows."}
figures = st.one_of(st.floats(0, 1), st.just(math.nan))
rows = st.lists(st.tuples(figures, st.booleans(), st.sampled_from(["", "", "", "leaked"])), max_size=20)


def standings_of(rows):
    return [
        Standing(f"m{chr(97 + place)}x", value, value - 0.1, value + 0.1, None, baseline, caveat, row=place)
        for place, (value, baseline, caveat) in enumerate(rows)
    ]


@given(rows, st.floats(0, 0.3), st.booleans())
def test_headline_chart_and_stored_tables_agree_with_the_figures(rows, margin, prefers_last):
    standings, prefer = standings_of(rows), (lambda level: level[-1]) if prefers_last else None
    decision = decide("NDCG@20", standings, lambda one, other: margin, prefer=prefer)
    verdict = verdict_on("recommending", decision, "to recommend", SENTENCES)

    competing = [one for one in standings if not one.caveat and not math.isnan(one.value)]
    level = {one.model for one in competing if max(two.value for two in competing) - one.value <= margin}
    assert {verdict.model, *verdict.tied} - {None} == level
    assert ("tied" in verdict.answer) == (len(level) > 1) == (decision.result == "tied")
    assert ("within" in verdict.certainty) == (len(level) > 1)
    assert (verdict.model or "none") in verdict.answer
    stored = verdict_of(verdict_table([verdict]).iloc[0], decision_table(decision))
    assert (stored.model, stored.tied, stored.sentence) == (verdict.model, verdict.tied, verdict.sentence)
    for chart in filter(None, [chart_of(decision), chart_of(stored.decision)]):
        assert [bar.name for bar in chart.bars if bar.role == "pick"] == [verdict.model] * bool(level)
        assert [bar.name for bar in chart.bars if bar.role == "tied"] == verdict.tied
        assert all(bar.figure in verdict.certainty for bar in chart.bars if bar.role == "pick")


def test_the_evidence_for_a_tie_is_that_of_the_tied_row_though_a_beaten_one_lies_higher():
    standings = standings_of([(0.5, False, ""), (0.45, False, ""), (0.4, False, "")])
    decision = decide("NDCG@20", standings, lambda one, other: 0.2 if other.row == 2 else 0.01)
    assert (decision.result, decision.runner_up.row, decision.margin) == ("tied", 2, 0.2)
    assert "within" in verdict_on("recommending", decision, "to recommend", SENTENCES).certainty


def test_a_reason_that_blocks_leaves_no_pick_and_is_the_answer():
    reason = Reason("few", "blocks", {"rows": 3})
    decision = decide("NDCG@20", standings_of([(0.9, False, "")]), lambda one, other: 0, [reason])
    verdict = verdict_on("recommending", decision, "to recommend", SENTENCES)
    assert (verdict.model, decision.result, verdict.answer) == (None, "none", SENTENCES["few"](3))
    assert verdict_of(verdict_table([verdict]).iloc[0], decision_table(decision)).decision.reasons == (
        reason,
    )


def test_a_difference_without_a_margin_is_a_tie():
    decision = decide("I", standings_of([(0.9, False, ""), (0.1, False, "")]), lambda one, other: math.nan)
    assert decision.leads() == {0: "best", 1: "tied"}
