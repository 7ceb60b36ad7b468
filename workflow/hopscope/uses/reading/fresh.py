"""Scores on fresh baskets, and what replicability says of the scores on an embedding's own."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import pandas as pd

from hopscope.comparison.decision import Reason
from hopscope.data.halves import Replicability
from hopscope.measures import registry
from hopscope.uses.reading.selection import RUN

NOT_FRESH = "not_fresh"  # the caution of an embedding that has seen the fresh baskets


def deciding_scores(own: pd.DataFrame, fresh: pd.DataFrame) -> pd.DataFrame:
    """Each embedding's `fresh` rows, and the `own` rows of one that has none.

    A fault of the vectors that were trained on all baskets counts here too, since those are the ones in use.
    """
    kinds, keys = registry.caution_kinds(), [*RUN, "order"]
    by_run = {tuple(row[key] for key in keys): row for row in fresh.to_dict("records")}
    rows = []
    for row in own.to_dict("records"):
        tested = by_run.get(tuple(row[key] for key in keys))
        on_fresh = json.loads(tested["caution_figures"]) if tested else {NOT_FRESH: {}}
        on_fresh.pop("incomplete", None)  # the fresh network always has further nodes
        figures = {
            code: found
            for code, found in (json.loads(row["caution_figures"]) | on_fresh).items()
            if kinds[code].severity == "unsound" or code == "incomplete"
        }
        rows.append((tested or row) | {"cautions": list(figures), "caution_figures": json.dumps(figures)})
    return pd.DataFrame(rows)


def replicability_reasons(found: Replicability, tested: set[str]) -> Iterator[Reason]:
    """What a dataset of baskets says of its own verdict. `tested` are the methods that have fresh scores.

    Noise blocks a verdict even so, since among many grid points one may pass by luck. Only vectors from
    elsewhere can know more than these rows hold.
    """
    if pd.isna(found.value) and not tested:
        yield Reason("too_few_to_halve", "voids")
    elif found.at_chance and tested != {"file"}:
        yield Reason("not_replicable", "blocks", asdict(found))
    elif found.is_low:
        yield Reason("low_replicability", "limits" if tested else "voids", asdict(found))
