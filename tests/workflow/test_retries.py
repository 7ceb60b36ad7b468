"""The laptop profile, under Snakemake's own scheduler."""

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
