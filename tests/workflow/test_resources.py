"""Requests against the peaks that the benchmarks measured."""

import pytest

from hopscope.pipeline import resources


@pytest.mark.parametrize(
    ("pair_occurrences", "peak_megabytes"),
    [pytest.param(127_000_000, 3195, id="listening_log"), pytest.param(986_000_000, 2793, id="playlists")],
)
def test_the_first_request_for_counting_pairs_covers_its_peak(pair_occurrences, peak_megabytes):
    requested = resources.megabytes(resources.counting(pair_occurrences), attempt=1)
    assert 1.2 * peak_megabytes < requested < 3 * peak_megabytes
