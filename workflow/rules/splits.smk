include: "split_helpers.smk"


job = reuse.rule("split", SPLIT)


rule split:
    """The training part, which goes through the same rules as any dataset, and the held-out part."""
    input:
        unpack(
            job.inputs(files=edge_files, interactions=rows_to_split, test=test_files, labels=naming_labels)
        ),
    output:
        **job.outputs(
            **{name: f"{RESULTS}/{SPLIT}/{name}.npz" for name in ("train", "given", "wanted")},
            funnel=f"{RESULTS}/{SPLIT}/funnel.parquet",
        ),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(input_cost),
    params:
        **job.params(revision=1, dataset=settings_of("input"), holdout=split_settings),
    script:
        SCRIPTS / "split.py"


job = reuse.rule("write_split", f"{SPLIT}.export")


rule write_split:
    """The rows that models train on and are tested on, for training elsewhere."""
    input:
        unpack(
            job.inputs(
                queries=lambda wildcards: stages.data_files(plan, wildcards.dataset, "queries"),
                rows=lambda wildcards: [] if is_graph(wildcards) else [f"{RESULTS}/{SPLIT}/train.npz"],
                files=dataset_files,
                test=test_files,
            )
        ),
    output:
        **job.outputs(listing=f"{RESULTS}/split_exports/{{dataset}}/{LISTING}"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(input_cost),
    params:
        **job.params(revision=2, dataset=settings_of("input"), holdout=split_settings),
    script:
        SCRIPTS / "write_split.py"
