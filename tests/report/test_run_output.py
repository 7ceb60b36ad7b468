"""What `hopscope run` shows."""

import os
import pty
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from hopscope.cli.commands.run import DEFAULT_FLAGS

# As on Apple silicon, the solver of Snakemake's default scheduler cannot be started.
MAIN = "import sys, pulp; pulp.LpProblem.solve = None; from hopscope.cli.main import main; sys.exit(main())"
HOPSCOPE = [sys.executable, "-c", MAIN, "run"]
CONFIG = "datasets: {g: {kind: edges, path: g.csv}}\nmodels: {r: {method: random, dimensions: 4}}"
EDGES = "source,target\n" + "".join(f"{n},{(n + step) % 60}\n" for n in range(60) for step in (1, 2))
VERDICTS = "results/tables/answer.txt"


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "workflow"), os.pathsep)
    Path("config.yaml").write_text(CONFIG)
    Path("g.csv").write_text(EDGES + "0,1\n")


def run(*flags):
    return subprocess.run([*HOPSCOPE, "config.yaml", *flags], capture_output=True, text=True)


def run_on_a_terminal(*flags):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    shown = b""
    with subprocess.Popen([*HOPSCOPE, "config.yaml", *flags], stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with suppress(OSError):  # how Linux ends a terminal's output
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


def test_a_run_shows_progress_and_ends_with_verdicts_that_are_up_to_date():
    shown = run_on_a_terminal(VERDICTS)
    ending = f"\n{Path(VERDICTS).read_text()}\nThe results are in results/.\n"
    assert shown.endswith(ending)
    assert "jobs |" in shown
    assert "embed g r" in shown
    # Once the bar has been overwritten, only the note is left, which no report holds.
    (warning,) = filter(None, (line.rpartition("\r")[2] for line in shown.removesuffix(ending).split("\n")))
    assert "repeated edge" in warning
    assert "rule embed:" in "".join(log.read_text() for log in Path(".snakemake/log").iterdir())

    again = run(VERDICTS)
    assert (again.stdout, again.stderr) == (ending, "Everything is up to date.\n")
    Path("g.csv").write_text(EDGES)
    partly = run("--until", "network", "--verbose")
    assert "rule network:" in partly.stderr
    assert partly.stdout == "\nThe results are in results/.\n"


def test_a_failing_job_is_shown_with_its_cause():
    Path("g.csv").write_text("")
    done = run()
    assert done.returncode == 1
    assert all(words in done.stderr for words in ("A job failed: network g.", "g.csv", "Log: results/"))
    assert done.stderr.count("hopscope stopped: network") == 1
    assert "Job stats" not in done.stderr
    assert done.stdout == ""


def test_plain_snakemake_gets_the_same_default_flags():
    profile = yaml.safe_load((Path(__file__).parents[2] / "profiles/default/config.yaml").read_text())
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()]
    assert sorted(flags) == sorted(DEFAULT_FLAGS)


def test_a_flag_that_only_prints_is_left_alone():
    assert "html_report" in run("--list-rules").stdout


def test_an_interrupt_stops_the_run_and_says_so():
    # A shell's background jobs ignore the signal, and their children would too.
    heeding = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*HOPSCOPE], stderr=subprocess.PIPE, text=True, **heeding) as process:
        while process.poll() is None and not Path("results/logs").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert process.returncode == 1
    assert "The run was stopped" in errors
    assert not Path(VERDICTS).exists()
