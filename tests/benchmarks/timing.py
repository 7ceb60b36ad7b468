"""Timing functions side by side, and whole runs job by job."""

import re
import time

import pandas as pd


def best_seconds(repeats, clock=time.perf_counter, /, **functions):
    """The least time of each function. They take turns, so that a noisy machine slows all alike."""
    best = dict.fromkeys(functions, float("inf"))
    for _ in range(repeats):
        for name, function in functions.items():
            start = clock()
            function()
            best[name] = min(best[name], clock() - start)
    return best


def measured_run(project, config, *flags):
    """Run the workflow, and return each job's use of time and memory beside what it requested."""
    printed = project.run(config, *flags).stderr
    jobs = []
    for rule, block in re.findall(r"^(?:local)?rule (\w+):\n((?:    .*\n)+)", printed, re.MULTILINE):
        fields = dict(re.findall(r"^    (\w+): (.*)", block, re.MULTILINE))
        if "benchmark" in fields:
            used = pd.read_csv(project.folder / fields["benchmark"], sep="\t").iloc[0]
            # Snakemake samples memory every 30 s in long jobs; the job's own log has the true peak.
            logged = re.search(r"peak memory of (\d+) MB", (project.folder / fields["log"]).read_text())
            requested = dict(re.findall(r"(\w+)=(\d+)", fields["resources"]))
            megabytes = max(float(logged[1]), used["max_rss"] * 1.048576)
            jobs.append(
                (rule, used["s"], megabytes, int(requested["runtime"]) * 60, int(requested["mem_mb"]))
            )
    return pd.DataFrame(jobs, columns=["rule", "seconds", "megabytes", "asked_seconds", "asked_megabytes"])


def run_figures(jobs, *rules):
    figures = {}
    for rule, own in jobs[jobs["rule"].isin(rules)].groupby("rule", sort=False):
        figures |= {
            f"{rule}_seconds": own["seconds"].sum(),
            f"{rule}_peak_gb": own["megabytes"].max() / 1000,
            f"{rule}_requested_gb": own["asked_megabytes"].max() / 1000,
        }
    return figures | {
        "all_jobs_seconds": jobs["seconds"].sum(),
        "largest_job_gb": jobs["megabytes"].max() / 1000,
        "largest_share_of_requested_memory": (jobs["megabytes"] / jobs["asked_megabytes"]).max(),
        "largest_share_of_requested_time": (jobs["seconds"] / jobs["asked_seconds"]).max(),
    }
