"""The laptop profile, under Snakemake's own scheduler."""

import sys

import psutil

from hopscope.pipeline import forking
from hopscope.pipeline.retries import reserve_anew_on_retry
from tests.datasets import ROOT
from tests.workflows import Project

# Both jobs fail once. Each then asks for 60% of the budget, and fails again if it meets the other.
SNAKEFILE = """
from hopscope.core.memory import total_memory

FIRST_REQUEST = int(0.3 * 0.75 * total_memory() / 1e6)

rule all:
    input: "a.done", "b.done"

rule job:
    output: touch("{name}.done")
    resources: mem_mb=lambda wildcards, attempt: FIRST_REQUEST * attempt
    shell: "! mkdir {wildcards.name}.tried && mkdir alone && sleep 1.5 && rmdir alone"
"""


def test_a_retry_reserves_its_doubled_memory(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    flags = ["--profile", str(ROOT / "config/profiles/laptop"), "--scheduler", "greedy"]
    done = Project(tmp_path, tmp_path / "Snakefile").run({}, *flags)
    assert done.stderr.count("Trying to restart") == 2


def test_what_only_saves_time_gives_way_to_a_snakemake_without_its_names(monkeypatch):
    monkeypatch.delattr("snakemake.jobs.Job.attempt")
    monkeypatch.delattr("snakemake.scheduling.job_scheduler.JobScheduler._schedule_reevalutation")
    monkeypatch.setitem(sys.modules, "snakemake.script", None)
    children = psutil.Process().children()
    forking.fork_jobs(100)
    forking.keep_one_timer()
    reserve_anew_on_retry()
    assert psutil.Process().children() == children
