"""What each comparison shows, in words, and the verdict that leads with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import decimal, with_and
from hopscope.measures.diversity.settings import BREADTH, FEWEST_OWNERS, MAINSTREAM
from hopscope.uses.diversity.effects import QUESTION, typed
from hopscope.uses.diversity.findings import Conclusion, signs

_CONCLUSIONS = dict.fromkeys(
    [*QUESTION, "basis", "outcome", "direction", "lies_in", "own_choices", "doubts"], "str"
)
_CONCLUSIONS |= {"stands": "bool", "sentence": "str"}
_DIRECTIONS = {1: "broader", -1: "narrower"}
_MOST_IN_VERDICT = 3
_DOUBTS = {  # a clause for the headline, and a sentence that explains it
    "inseparable": (
        "that cannot be separated from {held}",
        "The {owner}s compared hardly overlap in {held}, so the result is an extrapolation.",
    ),
    MAINSTREAM: (
        "mainstream taste could explain it",
        "The {owner}s compared also differ in how popular their {item}s are, and embeddings place popular "
        "and rare {item}s differently. Adjust for `mainstream` to hold that equal.",
    ),
    "groups": (
        "the {item}s' labels do not show it",
        "Measured by the {item}s' labels, with no embedding, {by_groups}.",
    ),
    "equal_items": (
        "the number of {item}s could explain it",
        "The result fades once every {owner} is measured on equally many {item}s.",
    ),
    "measure": (
        "it depends on the measure",
        "The result shows in the ranks of the distances, but not in the distances themselves (`spread`).",
    ),
    "many_attributes": (
        "it may be luck",
        "Several columns were tried, and the result is too weak to stand out among that many.",
    ),
    "one_embedding": (
        "it rests on one embedding",
        "The result was tried under {models} alone{alike}, and another embedding can reverse it. Add one of "
        "another kind.",
    ),
}


@dataclass(frozen=True, eq=False)
class Wording:
    """The sentences on one conclusion."""

    found: Conclusion
    why_no_embedding: str  # empty if any was accepted
    levels: pd.DataFrame
    adjust: Sequence[str]
    nouns: Nouns

    @property
    def headline(self) -> str:
        found, owner = self.found, self.nouns.owner
        sides = signs(found.effects)
        if found.doubts:
            return f"Do not yet report that {self.claim(found.sign)}: {self._doubt(found.doubts[0])[0]}."
        if found.lies_in == "whole_pool":
            return f"Report that {self.claim(found.sign)}, but not as a matter of their own choices."
        if found.sign:
            return f"Report that {self.claim(found.sign)}."
        if self.why_no_embedding:
            reason = "no embedding passed the checks for measuring it"
        elif found.inseparable:
            reason = f"it cannot be separated from {self._held}"
        else:
            reason = {
                "changes_sign": "the embeddings disagree on its direction",
                "holds_in_part": f"it shows under only {(sides != 0).sum()} of {len(sides)} embeddings",
                "not_found": f"none is clear{self._with_held_equal}",
                "untested": f"too few {owner}s could be measured, and it takes {FEWEST_OWNERS}",
            }[found.outcome]
        return f"Do not report {self._topic}: {reason}."

    @property
    def explanation(self) -> str:
        """Where a difference lies, or what stands in the place of one."""
        found, owner, item = self.found, self.nouns.owner, self.nouns.item
        pool, own = f"the {item}s of each {self._level} as a whole", f"what each {owner} chose from them"
        # What casts doubt on a difference can pass for the owners' own choices too.
        shows = "If the difference is real, it shows" if found.doubts else "The difference shows"
        places = {
            "own_choices": f"{shows} in each {owner}'s own choices, not in {pool}.",
            "whole_pool": f"The difference shows in {pool}, not in {own}.",
            "both": f"{shows} both in {pool} and in {own}.",
            "unclear": f"The data cannot tell whether the difference lies in {pool} or in {own}.",
        }
        sentences = [places.get(found.lies_in or "", ""), self.why_no_embedding]
        if found.unadjusted and found.unadjusted != found.sign:
            sentences.append(f"With nothing held equal, {self.claim(found.unadjusted, held=False)}.")
        if found.own_choices and found.own_choices != found.unadjusted:
            sentences.append(
                f"A narrower question has its own answer. If each {owner} is judged only against the {item}s "
                f"of {owner}s with the same {self._level}, {self.claim(found.own_choices, held=False)}."
            )
        return _joined(*sentences)

    @property
    def alerts(self) -> list[str]:
        return [self._doubt(doubt)[1] for doubt in self.found.doubts]

    @property
    def evidence(self) -> str:
        found, sentences = self.found, []
        sides = signs(found.effects)
        if found.sign and len(sides) > 1:
            sentences.append(f"The result holds under {with_and(sides.index)}.")
        elif not found.sign and sides.any():
            kinds = {1: "more variety", -1: "less variety", 0: "nothing clear"}
            parts = [f"{kinds[side]} under {with_and(own.index)}" for side, own in sides.groupby(sides)]
            where = (
                f"As `{found.attribute}` increases"
                if found.group is None
                else f"In “{found.group}”, compared with “{found.against}”"
            )
            sentences.append(f"{where}, the embeddings show {'; '.join(reversed(parts))}.")
        if len(sides) and found.outcome in ("holds", "not_found"):
            best = found.effects.iloc[0]
            places = 2 if found.group is None else 3
            size, low, high = (decimal(best[name], places) for name in ("estimate", "low", "high"))
            scale = "" if found.group is None else f", where random {self.nouns.item}s score 0.5"
            name = "correlation" if found.group is None else "difference"
            under = f"{best.name}, the best embedding," if len(sides) > 1 else best.name
            sentences.append(f"Under {under} the {name} is {size} (95% interval {low} to {high}){scale}.")
        if len(found.labels.effects) and "groups" not in found.doubts:
            sentences.append(self._doubt("groups")[1])
        return " ".join(sentences)

    def who(self, subject: str = "This") -> str:
        """Whether the same owners are compared at two times, or different owners."""
        found, owner = self.found, self.nouns.owner
        if found.effects.empty:
            return ""
        best = found.effects.iloc[0]
        counts = self.levels.query("attribute == @found.attribute and model == @best.name and basis == 'raw'")
        counts = counts[counts["measure"] == BREADTH].set_index("level")["owners"]
        rows = counts.sum() if found.group is None else counts[[found.group, found.against]].sum()
        if best["paired"]:
            left_out = found.group is None or rows > 2 * best["owners"]
            return f"{subject} compares the same {best['owners']:,} {owner}s with themselves" + (
                f", and leaves out any seen at only one `{found.attribute}`." if left_out else "."
            )
        mostly = "mostly " if rows > best["owners"] and found.basis == "raw" else ""
        return (
            f"{subject} compares {mostly}different {owner}s, {best['owners']:,} in all, so it does not "
            f"show that any {owner} changed, or why they differ."
        )

    @property
    def paragraph(self) -> str:
        return _joined(self.headline, self.explanation, *self.alerts, self.evidence, self.who())

    def claim(self, sign: int, *, held: bool = True) -> str:
        found, varied = self.found, "more varied" if sign > 0 else "less varied"
        subject = f"{self.nouns.owner}s' {self.nouns.item}s"
        rest = self._with_held_equal if held else ""
        if found.group is None:
            return f"{subject} become {varied} as `{found.attribute}` increases{rest}"
        return (
            f"{subject} are {varied} in `{found.attribute}` “{found.group}” than in “{found.against}”{rest}"
        )

    @property
    def _topic(self) -> str:
        found, variety = self.found, f"the variety of {self.nouns.owner}s' {self.nouns.item}s"
        if found.group is None:
            return f"a trend in {variety} with `{found.attribute}`"
        return f"a difference in {variety} between `{found.attribute}` “{found.group}” and “{found.against}”"

    @property
    def _level(self) -> str:
        return f"`{self.found.attribute}`"

    @property
    def _held(self) -> str:
        names = (
            "mainstream taste" if name == MAINSTREAM else f"`{name}`" for name in dict.fromkeys(self.adjust)
        )
        return with_and(names) if self.adjust else ""

    @property
    def _with_held_equal(self) -> str:
        return f", with {self._held} held equal" if self.adjust else ""

    @property
    def _by_groups(self) -> str:
        found, labels = self.found, self.found.labels
        if not (side := int(signs(labels.effects).sum())):
            unrelated = f", though {self.nouns.owner}s hardly keep to any label"
            return "there is no clear difference" + ("" if labels.show_taste else unrelated)
        if found.sign:
            return f"the result is the {'same' if side == found.sign else 'opposite'}"
        return self.claim(side)

    def _doubt(self, doubt: str) -> list[str]:
        models = list(self.found.effects.index)
        words = {"held": self._held, "by_groups": self._by_groups, "models": with_and(models)}
        words["alike"] = (
            f", which rank the {self.nouns.owner}s all but identically" if len(models) > 1 else ""
        )
        return [text.format(**words, **self.nouns._asdict()) for text in _DOUBTS[doubt]]


def conclusion_table(wordings: Sequence[Wording]) -> pd.DataFrame:
    rows = [
        {name: getattr(one.found, name) for name in (*QUESTION, "basis", "outcome", "lies_in", "stands")}
        | {
            "direction": _DIRECTIONS.get(one.found.sign),
            "own_choices": _DIRECTIONS.get(one.found.own_choices),
            "doubts": " ".join(one.found.doubts),
            "sentence": one.paragraph,
        }
        for one in wordings
    ]
    return typed(pd.DataFrame(rows), _CONCLUSIONS)


def finding_verdict(wordings: Sequence[Wording], choice: Verdict, rejected: Sequence[str]) -> Verdict:
    """The verdict where owners are compared. It answers that question, and keeps the choice's `model`."""
    first, *others = sorted(wordings, key=lambda one: (not one.found.stands, not one.found.sign))
    shown = [first, *(one for one in others if one.found.sign)][:_MOST_IN_VERDICT]
    answer = [first.headline, first.explanation, *(one.headline for one in shown[1:])]
    evidence, who = first.evidence, first.who()
    if others:
        standing = sum(one.found.stands for one in wordings)
        if first.found.sign:
            answer.append(f"Of the {len(wordings):,} comparisons, {standing or 'none'} can be reported.")
        else:
            answer.insert(0, f"Report none of the {len(wordings):,} comparisons, since none holds.")
        evidence = f"{evidence} All this is of the first comparison named." if evidence else ""
        by_attribute = {one.found.attribute: one for one in shown}
        who = _joined(*(one.who(f"The result on `{name}`") for name, one in by_attribute.items()))
    return replace(
        choice,
        answer=_joined(*answer),
        alert=_joined(*dict.fromkeys(sentence for one in shown for sentence in one.alerts)),
        certainty=_joined(
            evidence, f"The checks rule out {with_and(rejected)}." if rejected and choice.model else ""
        ),
        coverage=_joined(who, choice.coverage),
    )


def nothing_compared(attributes: Sequence[str], choice: Verdict, nouns: Nouns) -> Verdict:
    """The verdict where a comparison was asked for, and no attribute has groups that are large enough."""
    names = with_and(f"`{name}`" for name in attributes)
    answer = (
        f"Report nothing on {names}: a comparison takes two groups of {FEWEST_OWNERS} {nouns.owner}s each."
    )
    return replace(choice, answer=_joined(answer, choice.answer))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
