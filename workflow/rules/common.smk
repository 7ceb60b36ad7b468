from dataclasses import replace

from hopscope.config.datasets import EdgesDataset
from hopscope.config.parsing import TRAINING_PART, WITH_ARCS, whole_of
from hopscope.core.garbage import collect_rarely
from hopscope.io.sources import short_hash
from hopscope.io.store import records
from hopscope.io.store.version import VERSION
from hopscope.io.store.written import LISTING
from hopscope.models.base import Cost
from hopscope.pipeline import resources as needs
from hopscope.pipeline import stages, summary_plan
from hopscope.pipeline.lifecycle import GivenConfig
from hopscope.pipeline.locks import release_dead_locks
from hopscope.pipeline.plan import DATASET, EMBEDDING, HALVED, SPLIT, WALKS, WILDCARDS, Plan, chosen
from hopscope.pipeline.reuse import Reuse
from hopscope.pipeline.rules import linked_scripts

collect_rarely()
given = GivenConfig(workflow, config)


checkpoint own_input:
    """The content of a file decides what reruns, so jobs wait for one that a rule of the user's writes."""
    input:
        lambda wildcards: local(
            [path for path in given.made_by_users_rules if short_hash(path) == wildcards.name]
        ),
    output:
        touch(f"{given.parsed.options.results}/.{{name}}.awaited"),
    localrule: True


def await_file(path):
    checkpoints.own_input.get(name=short_hash(path))


RESULTS = os.path.dirname(rules.own_input.output[0])  # with the `prefix` of a module
plan = Plan(replace(given.parsed, options=given.parsed.options.model_copy(update={"results": RESULTS})))
reuse = Reuse(workflow, plan, FOLDER, given, await_file).shared()
if workflow.is_main_process and not workflow.output_settings.dryrun:
    release_dead_locks(RESULTS)
DATA = f"{RESULTS}/{DATASET}"
DATASETS = list(plan.config.datasets)
EXPORTS = [f"{RESULTS}/exports/{dataset}/{LISTING}" for dataset in DATASETS if plan.config.options.export]
ENVIRONMENT = str(FOLDER / "envs" / "hopscope.yaml")
SCRIPTS = linked_scripts(FOLDER / "scripts")
SMALL = Cost(megabytes=200, seconds=60)
TABLES = stages.gathered_tables(plan) | summary_plan.summary_tables(plan)


wildcard_constraints:
    **WILDCARDS,


def dataset_of(wildcards):
    return plan.config.dataset(wildcards.dataset)


def point_of(wildcards):
    return plan.point(wildcards.model, wildcards.point)


def network_stem(dataset):
    return f"{DATA}/network".format(dataset=dataset.removesuffix(WITH_ARCS))


def size_of(dataset):
    return needs.network_size(f"{network_stem(dataset)}.json")


def targets_of(dataset):
    return plan.config.proximity_settings(dataset).target_count(size_of(dataset).nodes)


def embeddings_of(wildcards):
    return plan.embeddings(wildcards.dataset)


def answer_despite_failure():
    from hopscope.pipeline import answers  # it loads pandas, which planning does without

    if answer := answers.answer_despite_failure(reuse):
        logger.info(answer, extra={"answer": True})


def download_source(wildcards):
    return plan.downloads[wildcards.download].model_dump(include={"url", "checksum"})


def archive_of(wildcards):
    return f"{RESULTS}/downloads/{plan.extractions[wildcards.members].download_name()}"


def dataset_files(wildcards):
    return plan.files(dataset_of(wildcards))


def naming_labels(wildcards):
    return [f"{DATA}/labels.parquet"] if plan.filters_by_name(wildcards.dataset) else []


def settings_of(step):
    return lambda wildcards: plan.settings_of(wildcards.dataset, step)


def filter_settings(wildcards):
    return plan.settings_of(wildcards.dataset, "baskets") | plan.settings_of(wildcards.dataset, "network")


def is_graph(wildcards):
    return isinstance(dataset_of(wildcards), EdgesDataset)


def interaction_files(wildcards):
    return plan.rows_files(wildcards.dataset)


def edge_files(wildcards):
    return dataset_files(wildcards) if is_graph(wildcards) and not training_edges(wildcards) else []


def training_edges(wildcards):
    is_part = is_graph(wildcards) and wildcards.dataset.endswith(TRAINING_PART)
    return interaction_files(wildcards)[:1] if is_part else []


def basket_files(wildcards):
    stem = f"{DATA}/baskets".format(dataset=wildcards.dataset)
    return [] if is_graph(wildcards) else [f"{stem}.npz", f"{stem}.parquet", f"{stem}.json"]


def network_settings(wildcards):
    reading = plan.settings_of(wildcards.dataset, "input") if edge_files(wildcards) else {}
    return plan.settings_of(wildcards.dataset, "network") | reading


def proximity_settings(wildcards):
    return chosen(plan.config.proximity_settings(wildcards.dataset))


def if_needed(name):
    return lambda wildcards: plan.model_inputs(**wildcards)[name]


def model_files(wildcards):
    return plan.model_files(wildcards.dataset, wildcards.model, wildcards.point, int(wildcards.seed))


def model_settings(wildcards):
    return plan.model_settings(wildcards.dataset, wildcards.model, wildcards.point)
