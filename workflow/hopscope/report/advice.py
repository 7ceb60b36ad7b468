"""A decision in words. Every question's headline is made here, so none can pass a tie off as a win."""

import math
import textwrap
from collections.abc import Callable, Mapping

from hopscope.comparison.decision import Decision, Standing
from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import decimal, one_line, with_and
from hopscope.report.markup import TERMINAL_WIDTH

Sentences = Mapping[str, Callable[..., str]]  # by a reason's code. Each takes its figures as keywords
_MOST_NAMED = 3


def verdict_on(
    use: str, decision: Decision, purpose: str, sentences: Sentences, next_step: str = ""
) -> Verdict:
    """`purpose` completes "Use svd …", as "to recommend films" does."""

    def said(effect: str) -> list[str]:
        return [sentences[one.code](**one.figures) for one in decision.reasons if one.effect == effect]

    return Verdict(
        use,
        decision,
        answer=" ".join(said("blocks")) or advice(decision, purpose),
        certainty=evidence(decision),
        coverage=" ".join(said("limits")),
        alert=" ".join(said("voids")),
        next_step=next_step,
    )


def advice(decision: Decision, purpose: str) -> str:
    pick, tied = decision.pick, [one.name for one in decision.tied]
    if pick is None:
        return f"Use none of these {purpose}."
    chosen = f"{pick.name} ({pick.point})" if pick.point else pick.name
    chosen = f"the baseline {chosen}" if pick.baseline else chosen
    if not tied:
        return f"Use {chosen} {purpose}."
    others = with_and(tied) if len(tied) <= _MOST_NAMED else f"{tied[0]} and {len(tied) - 1} others"
    return f"Use {chosen} {purpose}. It is tied with {others}, which may do as well."


def evidence(decision: Decision) -> str:
    """The figures behind the pick: its own, the runner-up's, and the best baseline's."""
    pick, second = decision.pick, decision.runner_up
    if pick is None:
        return ""
    text = f"{decision.measure} is {shown(decision, pick.value)} for {pick.name}"
    if second is None:
        return f"{text}, and nothing else competed."
    text += f" and {shown(decision, second.value)} for {_described(second)}"
    if not math.isnan(decision.margin):
        place = "within" if second.lead == "tied" else "beyond"
        figures = abs(pick.value - second.value), decision.margin
        gap, margin = (shown(decision, one) for one in figures)
        if gap == margin:
            place = f"only just {place}"
            gap, margin = (decimal(one, 5) for one in figures)
        text += f". The paired gap of {gap} is {place} its 95% margin of {margin}"
    baseline = next((one for one in decision.ranked if one.baseline), None)
    if baseline is None or pick.baseline or second.baseline:
        return f"{text}."
    return f"{text}. The best baseline, {baseline.name}, has {shown(decision, baseline.value)}."


def shown(decision: Decision, value: float) -> str:
    """One of a decision's figures, to as many places as all of them are shown with."""
    largest = max((abs(one.value) for one in decision.ranked if not math.isnan(one.value)), default=1)
    return decimal(value, 3 if largest >= 0.02 else 4)


def _described(one: Standing) -> str:
    return f"the baseline {one.name}" if one.baseline else one.name


def verdict_lines(verdict: Verdict, *, verbose: bool = False) -> str:
    """A verdict for a terminal. What may reverse the advice always shows."""
    alert = verdict.alert and f"Beware: {verdict.alert}"
    paragraphs = [verdict.answer, alert, verdict.certainty, verdict.coverage if verbose else ""]
    return "\n".join(
        textwrap.fill(one_line(text), TERMINAL_WIDTH, break_on_hyphens=False) for text in paragraphs if text
    )
