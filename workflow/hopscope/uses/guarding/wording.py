"""A check's decision in words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from hopscope.core.ids import counted
from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.report.advice import Sentences
from hopscope.uses.guarding.decision import NAMED
from hopscope.uses.guarding.regressions import FEWEST
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.recommending.words import way

Row = Mapping[str, Any]


def slice_name(row: Row, settings: CheckSettings, nouns: Nouns) -> str:
    """What a row of the table is about, in a few words."""
    measure = {
        "placement": "placement",
        "fit": f"training NDCG@{settings.k}",
        "ndcg": f"held-out NDCG@{settings.k}",
        "list_ndcg": f"the lists' NDCG@{settings.k}",
        "users": f"{nouns.basket}s with a vector",
        "vectors": f"{nouns.item}s with a vector",
    }[row["measure"]]
    part = {
        "all": "",
        "known": " without what is new",
        "popularity": f" of popular {nouns.item}s",
        "group": f" in “{row['slice']}”",
    }
    return measure + part.get(row["by"], f" in the {row['slice']}")


def sentences(settings: CheckSettings, nouns: Nouns) -> Sentences:
    item, items = nouns.item, f"{nouns.item}s"

    def fall(row: Row) -> str:
        return f"from {row['baseline']:z.3f} to {row['candidate']:z.3f}"

    def fell(row: Row) -> str:
        return f"{capitalised(slice_name(row, settings, nouns))} fell {fall(row)}."

    def falls(rows: Sequence[Row], most: int = NAMED) -> str:
        parts = (slice_name(row, settings, nouns).removeprefix("placement").strip() for row in rows)
        said = [f"{part or 'overall'} ({fall(row)})" for part, row in zip(parts, rows, strict=True)]
        return _some(said[:most], len(said), "more groups")

    def lacking(one: str, several: str, kind: str, count: int, names: list[str], allowed: bool) -> str:
        noun = item if kind == "item" else nouns.basket
        subject = counted(count, f"{noun} {one}", f"{noun}s {several}")
        return subject + (", as allowed" if allowed else "") + (f": {_some(names, count)}." if names else ".")

    return {
        "collapsed": lambda: "The candidate has collapsed: all of its distances are the same.",
        "lost": lambda **figures: lacking("lost its vector", "lost their vector", **figures),
        "missing": lambda **figures: lacking("still has no vector", "still have no vector", **figures),
        "one_length": lambda: f"The candidate's {item} vectors all have one length, and the baseline's vary.",
        "users_of_another_run": lambda: (
            f"The {nouns.basket} vectors do not fit the {item} vectors, which are sound by themselves. "
            "Check that both come from one training run."
        ),
        "found_less": lambda names, length: (
            f"It finds {items} such as {with_and(names[:2])} less often"
            + (f", and their vectors are {length:.2g} times as long as before." if length else ".")
        ),
        "culprits": lambda rows: f"Placement fell {falls(rows)}.",
        "placement_fell": lambda rows, also: f"Placement {'also ' * also}fell {falls(rows, 2)}.",
        "ndcg_fell": fell,
        "list_ndcg_fell": fell,
        "fit_fell": fell,
        "outdated": lambda new, items, most: (
            f"{new:,} of today's {items:,} {item}s are new, which is over {100 * most:g}%. A model with "
            "that much newer data can lead although it has a fault."
        ),
        "one_baseline": lambda rows: (
            f"Placement fell {falls(rows, 2)}. One baseline cannot tell that from the noise of retraining."
        ),
        "moved": lambda cosine: (
            (
                "The number of dimensions has changed"
                if math.isnan(cosine)
                else f"The coordinates have moved, to a mean cosine of {cosine:z.2f} with the old"
            )
            + f". Rebuild whatever stored them, such as {nouns.basket} vectors"
            + ("." if math.isnan(cosine) else ", or export with --align-to.")
        ),
        "saw_test": lambda models: (
            f"Held-out NDCG was left out. {with_and(models)} found {items} that only the test has, which "
            "takes training on it."
        ),
        "baseline_at_chance": lambda placement: (
            f"The baseline's own placement is {placement:z.2f}, as that of random vectors, so a pass says "
            "nothing."
        ),
        "new_misplaced": lambda new, others: (
            f"The new {items} have a placement of {new:z.2f}, against {others:.2f} for the others. Check "
            "their vectors."
        ),
        "unsure": lambda rows: (
            "These fell, but have too few members to be sure: "
            f"{_some([slice_name(row, settings, nouns) for row in rows[:3]], len(rows))}."
        ),
        "lists_alone": lambda queries: f"Only the lists of {queries:,} test {nouns.basket}s were compared.",
        "compared": lambda placed, items, ranked: (
            f"Placement was compared for {placed:,} of {items:,} {item}s, "
            + (
                f"and lists were ranked {way(settings, nouns)}."
                if ranked
                else f"by {settings.distance} distance."
            )
        ),
        "no_test": lambda: "No held-out rows were given.",
        "fit_excused": lambda: "Training NDCG fell, which fails nothing, since held-out NDCG did not.",
        "new_items": lambda count: f"{counted(count, f'{item} is', f'{items} are')} new, and cannot fall.",
        "uncovered": lambda count: (
            f"{counted(count, f'{item} has', f'{items} have')} no vector in any model."
        ),
        "small_groups": lambda count: (
            f"{counted(count, 'group has', 'groups have')} under {FEWEST} {items}, too few to fail."
        ),
    }


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _some(names: Sequence[str], count: int, rest: str = "more") -> str:
    return with_and([*names, *([f"{count - len(names):,} {rest}"] if count > len(names) else [])])
