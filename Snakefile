import os
import shlex
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

# In a checkout, the rules and their jobs use the library beside this file, whichever is installed.
LIBRARY = Path(workflow.basedir, "workflow")
if (LIBRARY / "hopscope").is_dir():
    sys.path.insert(0, str(LIBRARY))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(LIBRARY), os.getenv("PYTHONPATH")])))

from hopscope.pipeline.planning import plan_by_records

os.environ.setdefault("HOPSCOPE_COMMAND", shlex.join(["snakemake", *sys.argv[1:]]))  # for the report

# Snakemake would merge the example into a user's config, so it loads only when there is none.
if not (workflow.overwrite_configfiles or "datasets" in config or "models" in config):

    configfile: str(Path(workflow.basedir, "config", "config.yaml"))


report: "workflow/captions/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/costs.smk"
include: "workflow/rules/networks.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/splits.smk"
include: "workflow/rules/uses.smk"
include: "workflow/rules/serving.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.summarise.output,
        rules.tables.output,
        rules.figures.output,
        expand(rules.theorem.output, dataset=plan.datasets_with_method("deepwalk_mf")),
        rules.html_report.output,
        EXPORTS,
        SPLIT_EXPORTS,
        PICK_EXPORTS,


plan_by_records(workflow, reuse)


onstart:
    format_one.save()
    reuse.save()
    lifecycle.keep_one_timer(workflow.scheduler)
    fork_jobs(len(list(workflow.dag.needrun_jobs())))


onsuccess:
    lifecycle.print_results(workflow, RESULTS)


onerror:
    answer_despite_failure()
    lifecycle.end_run()
