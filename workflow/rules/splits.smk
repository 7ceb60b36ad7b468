include: "split_helpers.smk"


rule split:
    """The training part, which goes through the same rules as any dataset, and the held-out part."""
    input:
        unpack(
            reuse.inputs(
                "split", files=edge_files, interactions=rows_to_split, test=test_files, labels=naming_labels
            )
        ),
    output:
        **{name: f"{RESULTS}/{SPLIT}/{name}.npz" for name in ("train", "given", "wanted")},
        funnel=f"{RESULTS}/{SPLIT}/funnel.parquet",
    log:
        f"{LOGS}/{SPLIT}.log",
    benchmark:
        f"{BENCHMARKS}/{SPLIT}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(input_cost),
    params:
        **reuse.params("split", revision=1, dataset=settings_of("input"), holdout=split_settings),
    script:
        "../../scripts/split.py"


rule export_split:
    """The rows that models train on and are tested on, for training elsewhere."""
    input:
        unpack(
            reuse.inputs(
                "export_split", queries=query_files, rows=training_rows, files=dataset_files, test=test_files
            )
        ),
    output:
        folder=directory(f"{RESULTS}/split_exports/{{dataset}}"),
    log:
        f"{LOGS}/{SPLIT}.export.log",
    benchmark:
        f"{BENCHMARKS}/{SPLIT}.export.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(input_cost),
    params:
        **reuse.params("export_split", revision=2, dataset=settings_of("input"), holdout=split_settings),
    script:
        "../../scripts/export_split.py"
