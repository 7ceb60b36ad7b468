"""The decision of reading distances, in words."""

from dataclasses import replace
from functools import partial

from hopscope.comparison.decision import Decision
from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import with_and
from hopscope.report.advice import Sentences, verdict_on
from hopscope.uses.reading.remarks import order_words

_CANNOT_TELL = "This data cannot tell which embedding to use"
_MORE_ROWS = "More rows, or a higher `min_count`, would make the network more replicable."
_TEST_FRESH = "To see what holds, run `hopscope score --fresh` with rows that the vectors never saw."
_NEXT_STEPS = {
    "not_replicable": _MORE_ROWS,
    "all_faulty": "Check that the vectors belong to these ids.",
    "not_fresh": _TEST_FRESH,
}
_WITH_A_PICK = "Run `hopscope explain` for one {noun}, or `hopscope threshold` for a cut-off."


def _catalogue(noun: str, nodes: int, items: int) -> str:
    return f"The network has {nodes:,} of the {items:,} {noun}s, and the others were not scored."


def _replicability(value: float, chance: float, **_: float) -> str:
    return f"replicability is only {value:.2f}, on a scale from {chance:z.2f} (chance) to 1"


# Each takes what a node is called, and then the reason's figures.
_SENTENCES: Sentences = {
    "nothing_scored": lambda noun, cause: f"{_CANNOT_TELL}, since nothing could be scored. {cause}".strip(),
    "untested": lambda noun, setting: (
        f"No embedding is picked, since `{setting}` is 0 and nothing was tested."
    ),
    "different_nodes": lambda noun: f"{_CANNOT_TELL}, since they have vectors for different {noun}s.",
    "only_fitted": lambda noun: "No embedding is picked, since each was trained on this very test.",
    "too_small": lambda noun, nodes: f"{_CANNOT_TELL}, since only {nodes} {noun}s were scored.",
    "all_faulty": lambda noun, faults: (
        f"Use none of these to tell how closely two {noun}s are related: each is {faults}."
    ),
    "weak": lambda noun: f"That merit is weak, so a distance says little about two {noun}s.",
    "faulty_orders": lambda noun, orders, faults: f"For {order_words(orders)}, the pick is {faults}.",
    "fewer_nodes": lambda noun, models: (
        f"{with_and(models)} had vectors for fewer {noun}s, and did not compete."
    ),
    "better_in_orders": lambda noun, name, orders: f"For {order_words(orders)} alone, {name} is better.",
    "one_seed": lambda noun: "The margin is for these vectors, not for other training seeds.",
    "not_replicable": lambda noun, value, bound, **_: (
        f"{_CANNOT_TELL}, since its network may be noise: replicability is {value:.2f}, and chance can reach "
        f"{min(bound, 1):.2f}."
    ),
    "low_replicability": lambda noun, **figures: f"The network's {_replicability(**figures)}. {_MORE_ROWS}",
    "too_few_to_halve": lambda noun: (
        "The data is too small to halve, so this is the merit on the training data."
    ),
    "not_fresh": lambda noun, models: (
        f"{with_and(models)} could not be retrained on half of the data, and did not compete."
    ),
    "own_merit": lambda noun, merit: "",  # it stands beside the fresh merit
    "catalogue": _catalogue,
    "incomplete": lambda noun, missing, nodes: (
        f"{missing:,} of {nodes:,} {noun}s were not scored, for lack of a vector."
    ),
    "sampled": lambda noun, targets: f"Distances were measured from a sample of {targets:,} {noun}s.",
}


def reading_verdict(decision: Decision, noun: str) -> Verdict:
    purpose = f"to tell how closely two {noun}s are related"
    if decision.pick and not decision.pick.label:
        purpose = f"with {decision.pick.distance} distance {purpose}"
    steps = [_NEXT_STEPS[code] for code in decision.codes if code in _NEXT_STEPS]
    if not decision.pick and "low_replicability" in decision.codes:
        steps.insert(0, _MORE_ROWS)
    step = next(iter(steps), _WITH_A_PICK if decision.pick else "")
    sentences = {code: partial(sentence, noun) for code, sentence in _SENTENCES.items()}
    verdict = verdict_on("reading", decision, purpose, sentences, step.format(noun=noun))
    for reason in decision.reasons:
        if reason.code == "own_merit":
            own = f"On its own training data, the pick's merit is {reason.figures['merit']:.3f}."
            verdict = replace(
                verdict, certainty=f"{verdict.certainty} {own}", coverage=verdict.coverage.strip()
            )
        if (reason.code, reason.effect) == ("low_replicability", "voids"):
            answer = f"These figures describe these rows alone. {verdict.answer}"
            verdict = replace(verdict, answer=answer, next_step=_TEST_FRESH if decision.pick else step)
    return verdict
