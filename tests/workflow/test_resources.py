"""Requests against the peaks that the benchmarks measured."""

from types import SimpleNamespace

import pytest
from snakemake.scheduling.job_scheduler import JobScheduler

from hopscope.pipeline import forking, resources


@pytest.mark.parametrize(
    ("pair_occurrences", "peak_megabytes"),
    [pytest.param(127_000_000, 3195, id="listening_log"), pytest.param(986_000_000, 2793, id="playlists")],
)
def test_the_first_request_for_counting_pairs_covers_its_peak(pair_occurrences, peak_megabytes):
    requested = resources.megabytes(resources.counting(pair_occurrences), attempt=1)
    assert 1.2 * peak_megabytes < requested < 3 * peak_megabytes


def test_the_scheduler_keeps_one_timer_however_many_jobs_end(monkeypatch):
    started, clock = [], iter([100, 100.2, 100.9, 101, 101.5])
    monkeypatch.setattr(forking, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(JobScheduler, "_schedule_reevalutation", lambda _, delay: started.append(delay))
    forking.keep_one_timer()
    for _ in range(5):
        JobScheduler._schedule_reevalutation(None, 1)
    assert started == [1, 1]
