"""A row of the conclusions, in words."""

from collections.abc import Sequence

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.measures.diversity.settings import BREADTH, FEWEST_OWNERS, MAINSTREAM
from hopscope.uses.diversity.findings import deciding_effects

DOUBTS = {
    "inseparable": "The {owner}s compared hardly overlap in what is held equal.",
    MAINSTREAM: "Mainstream taste could explain the finding.",
    "groups": "Label diversity does not show the finding.",
    "equal_items": "The finding fades when every {owner} is measured on equally many {item}s.",
    "measure": f"The finding shows in `{BREADTH}`, but not in `spread`.",
    "many_attributes": "The finding is too weak to survive the correction for trying several columns.",
    "one_embedding": "The finding rests on one embedding, or on copies of one.",
}
_NO_FINDING = {
    "changes_sign": "the embeddings disagree on its direction",
    "holds_in_part": "only some embeddings show it",
    "not_found": "none is clear{held}",
    "untested": f"it takes an accepted embedding, and {FEWEST_OWNERS} comparable {{owner}}s on each side",
}
_PLACES = {
    "own_choices": "It lies in each {owner}'s own choices, not in the pool of each `{attribute}`.",
    "whole_pool": "It lies in the pool of each `{attribute}`, not in each {owner}'s own choices.",
    "both": "It lies both in the pool of each `{attribute}` and in each {owner}'s own choices.",
    "unclear": "It may lie in the pool of each `{attribute}` or in each {owner}'s own choices.",
}


def statement(found: pd.Series, adjust: Sequence[str], nouns: Nouns) -> str:
    """Whether to report a finding, and where it lies."""
    words, subject = nouns._asdict() | {"attribute": found["attribute"]}, f"{nouns.owner}s' {nouns.item}s"
    names = ["mainstream taste" if name == MAINSTREAM else f"`{name}`" for name in dict.fromkeys(adjust)]
    held = f", with {with_and(names)} held equal" if names else ""

    def claim(direction: str) -> str:
        diverse = f"{'more' if direction == 'broader' else 'less'} diverse"
        if pd.isna(found["group"]):
            return f"{subject} become {diverse} as `{found['attribute']}` increases"
        group = f"`{found['attribute']}` “{found['group']}”"
        return f"{subject} are {diverse} in {group} than in “{found['against']}”"

    if pd.notna(found["direction"]):
        sentences = [
            f"{'Report' if found['stands'] else 'Do not yet report'} that {claim(found['direction'])}{held}."
        ]
    else:
        kind = "a trend in diversity with" if pd.isna(found["group"]) else "a difference in diversity by"
        groups = "" if pd.isna(found["group"]) else f" (“{found['group']}” against “{found['against']}”)"
        reason = _NO_FINDING[found["outcome"]].format(held=held, **words)
        sentences = [f"Do not report {kind} `{found['attribute']}`{groups}: {reason}."]
    if pd.notna(found["lies_in"]):
        sentences.append(_PLACES[found["lies_in"]].format(**words))
    if pd.notna(found["unadjusted"]) and found["unadjusted"] != found["direction"]:
        sentences.append(f"Unadjusted, {claim(found['unadjusted'])}.")
    if pd.notna(found["own_choices"]) and found["own_choices"] != found["unadjusted"]:
        sentences.append(f"Against their own pool, {claim(found['own_choices'])}.")
    return " ".join(sentences)


def with_sentences(conclusions: pd.DataFrame, adjust: Sequence[str], nouns: Nouns) -> pd.DataFrame:
    sentences = [
        " ".join(
            [
                statement(row, adjust, nouns),
                *(DOUBTS[one].format(**nouns._asdict()) for one in row["doubts"].split()),
            ]
        )
        for _, row in conclusions.iterrows()
    ]
    return conclusions.assign(sentence=pd.array(sentences, "str"))


def evidence(found: pd.Series, effects: pd.DataFrame, model: str) -> str:
    own = deciding_effects(found, effects).loc[model]
    if pd.isna(own["estimate"]):
        return ""
    return (
        f"Under {model}, the {effect_name(found)} is {own['estimate']:+.3f} (95% interval "
        f"{own['low']:+.3f} to {own['high']:+.3f}). The interval excludes 0 under "
        f"{found['broader'] + found['narrower']} of {found['embeddings']} accepted embeddings."
    )


def effect_name(found: pd.Series) -> str:
    if pd.isna(found["group"]):
        return f"correlation of {BREADTH} with {found['attribute']}"
    return f"difference in {BREADTH} (“{found['group']}” minus “{found['against']}”)"
