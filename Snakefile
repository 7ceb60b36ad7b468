import os
import shlex
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.20")

FOLDER = Path(str(workflow.current_basedir))  # this file's, also where it is a module
# In a checkout, the rules and their jobs use the library beside this file, whichever is installed.
LIBRARY = FOLDER / "workflow"
if (LIBRARY / "hopscope").is_dir():
    sys.path.insert(0, str(LIBRARY))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(LIBRARY), os.getenv("PYTHONPATH")])))

os.environ.setdefault("HOPSCOPE_COMMAND", shlex.join(["snakemake", *sys.argv[1:]]))  # for the report

# Snakemake would merge the example into a user's config, so it loads only when there is none.
if not (workflow.overwrite_configfiles or "datasets" in config or "models" in config):

    configfile: str(FOLDER / "config" / "config.yaml")


report: "workflow/captions/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/costs.smk"
include: "workflow/rules/networks.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/splits.smk"
include: "workflow/rules/uses.smk"
include: "workflow/rules/serving.smk"
include: "workflow/rules/report.smk"


THEOREMS = expand(f"{DATA}/theorem_convergence.parquet", dataset=plan.datasets_with_method("deepwalk_mf"))
PUBLISHED = [*THEOREMS, *EXPORTS, *SPLIT_EXPORTS, *PICK_EXPORTS]


rule all:
    default_target: True
    input:
        reuse.everything(
            rules.summarise.output,
            rules.tables.output,
            rules.figures.output,
            rules.html_report.output,
            PUBLISHED,
        ),


onerror:
    answer_despite_failure()
