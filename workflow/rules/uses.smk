include: "use_helpers.smk"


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
        unpack(reuse.inputs("export_split", queries=query_files, rows=training_rows)),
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
        **reuse.params("export_split", revision=1),
    script:
        "../../scripts/export_split.py"


rule retrieve:
    """Where one embedding ranks the held-out items, under one distance and every prior."""
    input:
        unpack(reuse.inputs("retrieve", queries=query_files, embedding=tested_embedding)),
    output:
        ranks=f"{RESULTS}/{RETRIEVAL}/ranks.parquet",
        scores=f"{RESULTS}/{RETRIEVAL}/scores.parquet",
    log:
        f"{LOGS}/{RETRIEVAL}.log",
    benchmark:
        f"{BENCHMARKS}/{RETRIEVAL}.tsv"
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        **asks_for(retrieve_cost),
    params:
        **reuse.params(
            "retrieve", revisions=revisions("holdout"), settings=retrieval_settings("k", "prior", "seed")
        ),
    script:
        "../../scripts/retrieve.py"


rule baselines:
    """The same for popularity, item kNN and the others."""
    input:
        unpack(reuse.inputs("baselines", queries=query_files)),
    output:
        ranks=f"{RESULTS}/{SPLIT}/baselines.parquet",
    log:
        f"{LOGS}/{SPLIT}.baselines.log",
    benchmark:
        f"{BENCHMARKS}/{SPLIT}.baselines.tsv"
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        **asks_for(baselines_cost),
    params:
        **reuse.params(
            "baselines",
            revisions=revisions("holdout"),
            settings=retrieval_settings("k", "baselines", "seed"),
        ),
    script:
        "../../scripts/baselines.py"


rule diversity:
    """Every owner's diversity under one embedding."""
    input:
        unpack(
            reuse.inputs(
                "diversity", interactions=f"{DATA}/interactions.npz", embedding=f"{RESULTS}/{EMBEDDING}.npz"
            )
        ),
    output:
        **{name: f"{RESULTS}/{DIVERSITY}/{name}.parquet" for name in DIVERSITY_PARTS},
    log:
        f"{LOGS}/{DIVERSITY}.log",
    benchmark:
        f"{BENCHMARKS}/{DIVERSITY}.tsv"
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        **asks_for(diversity_cost),
    params:
        **reuse.params("diversity", revision=1, settings=diversity_settings),
    script:
        "../../scripts/diversity.py"
