rule score:
    """One embedding under one distance."""
    input:
        network=f"{DATA}/network.npz",
        classes=f"{DATA}/classes.npz",
        labels=f"{DATA}/labels.parquet",
        embedding=f"{RESULTS}/{EMBEDDING}.npz",
    output:
        scores=f"{RESULTS}/{SCORE}/scores.parquet",
        attraction=f"{RESULTS}/{SCORE}/attraction.parquet",
        nodes=f"{RESULTS}/{SCORE}/nodes.parquet",
        decoder=f"{RESULTS}/{SCORE}/decoder.parquet",
    log:
        f"{LOGS}/{SCORE}.log",
    benchmark:
        f"{BENCHMARKS}/{SCORE}.tsv"
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(score_cost),
        runtime=minutes(score_cost),
    params:
        settings=lambda wildcards: plan.config.score_settings(wildcards.dataset).model_dump_json(),
        code=code("score"),
    script:
        "../../scripts/score.py"


rule summarise:
    """Selection and comparison over everything that the config names now."""
    input:
        scores=[f"{RESULTS}/{run['details']}/scores.parquet" for run in plan.runs],
        networks=per_dataset("network.npz"),
        properties=per_dataset("properties.parquet"),
        funnels=per_dataset("funnel.parquet"),
    output:
        **STUDY,
        mark=touch(summary_mark(plan)),
    log:
        f"{LOGS}/summarise.log",
    benchmark:
        f"{BENCHMARKS}/summarise.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(summary_cost),
        runtime=minutes(summary_cost),
    params:
        runs=lambda wildcards: canonical(plan.runs),
        datasets=DATASETS,
        select_by=plan.config.options.select_by,
        code=code("summarise"),
    script:
        "../../scripts/summarise.py"


rule export:
    """The network and the selected vectors, for other tools."""
    input:
        network=f"{DATA}/network.npz",
        scores=STUDY["scores"],
    output:
        folder=directory(f"{RESULTS}/exports/{{dataset}}"),
    log:
        f"{LOGS}/{DATASET}/export.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/export.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(export_cost),
        runtime=minutes(export_cost),
    params:
        code=code("export"),
    script:
        "../../scripts/export.py"
