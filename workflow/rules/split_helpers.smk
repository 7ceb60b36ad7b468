SPLIT_EXPORTS = [
    f"{RESULTS}/split_exports/{name}" for name in plan.datasets_with("holdout") if plan.config.options.export
]


def rows_to_split(wildcards):
    return [] if is_graph(wildcards) else [f"{DATA}/interactions.npz", f"{DATA}/interactions.parquet"]


def test_files(wildcards):
    return plan.files(dataset_of(wildcards).sources().get("holdout"))


def split_settings(wildcards):
    return chosen(dataset_of(wildcards).holdout, ["by", "share", "seed", "repeats"])


def training_rows(wildcards):
    return [] if is_graph(wildcards) else [f"{RESULTS}/{SPLIT}/train.npz"]


def query_files(wildcards):
    return stages.data_files(plan, wildcards.dataset, "queries")
