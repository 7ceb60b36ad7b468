"""Everything about diversity that needs one embedding's vectors."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.measures.diversity.chance import chance_test
from hopscope.measures.diversity.profiles import Parts, Profiles
from hopscope.measures.diversity.resampling import at_equal_items, common_size, half_shifts, halves
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.measures.diversity.space import Space, rank_table
from hopscope.measures.diversity.values import between_sessions, diversity_values

# Prefixes of the measures' columns.
EQUAL, FIRST_HALF, SECOND_HALF, SHIFT = "equal_", "first_", "second_", "shift_"


class Measured(NamedTuple):
    """One embedding's measures. The tables that the input has no column for are empty."""

    owners: pd.DataFrame  # a row for every owner, measured or not
    sessions: pd.DataFrame
    contexts: pd.DataFrame
    halves: pd.DataFrame  # the measures on two halves of the items, for the sampled owners
    checks: pd.DataFrame  # one row


def measure_diversity(
    profiles: Profiles, space: Space, settings: DiversitySettings, *, by_owner: bool = False
) -> Measured:
    """Measure the owners, their sessions and their contexts. `space` has a row per item of `profiles`.

    `by_owner` says that owners will be compared by their attributes, which needs the measures at equal
    numbers of items too.
    """
    # Separate streams, so that asking for one table changes no value in another.
    streams = np.random.default_rng(settings.seed).spawn(6)
    for_ranks, for_halves, for_chance, for_owners, for_contexts, for_shifts = streams
    all_plays = profiles.plays.sum(axis=0, dtype=np.float64)
    totals = all_plays * (space.lengths > 0)
    table = rank_table(space, totals, for_ranks)

    def measure(plays: sparse.csr_array, random: np.random.Generator | None = None) -> pd.DataFrame:
        covered = space.covered(plays)
        played = plays.sum(axis=1)
        values = diversity_values(covered, space, table).assign(
            items=np.diff(covered.indptr).astype(np.int64),
            coverage=np.minimum(covered.sum(axis=1) / np.where(played > 0, played, 1), 1).astype(np.float64),
        )
        if random is None:
            return values
        size = settings.equal_items or common_size(covered)
        equal = at_equal_items(covered, size, space, table, random).assign(items=size)
        return values.join(equal.add_prefix(EQUAL))

    def measure_parts(parts: Parts | None, random: np.random.Generator | None = None) -> pd.DataFrame:
        if parts is None:
            return pd.DataFrame()
        owner = pd.DataFrame({"owner": profiles.owners[parts.owners]})
        return pd.concat([owner, parts.keys, measure(parts.plays, random)], axis="columns")

    owners = measure(profiles.plays, for_owners if by_owner else None)
    owners.insert(0, "owner", profiles.owners)
    if profiles.sessions is not None:
        owners["sessions"], owners["between_sessions"] = between_sessions(
            profiles.sessions, space, len(owners)
        )
    sample = space.covered(profiles.plays[profiles.sample(settings.seed)])
    first, second = (diversity_values(half, space, table) for half in halves(sample, for_halves))
    shifts = half_shifts(sample, space, table, for_shifts)
    checks = {
        "coverage": totals.sum() / all_plays.sum(),
        **chance_test(sample, totals, space, for_chance),
    }
    return Measured(
        owners,
        measure_parts(profiles.sessions),
        measure_parts(profiles.contexts, for_contexts),
        first.add_prefix(FIRST_HALF).join([second.add_prefix(SECOND_HALF), shifts.add_prefix(SHIFT)]),
        pd.DataFrame([checks]),
    )
