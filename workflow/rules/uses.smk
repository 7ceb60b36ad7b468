# Each use in uses/registry.py gets up to three rules, which run the steps that Python and the commands run.
# They are named as the use's stages say, such as `baselines`, `score` and `compare_reading`.
for stage in stages.stage_rules(plan, "prepare"):

    rule:
        """What a use needs of one dataset and of no candidate, such as its baselines."""
        name:
            stage.name
        input:
            unpack(reuse.inputs(stage.name, **stage.inputs())),
        output:
            **stage.outputs,
        log:
            f"{LOGS}/{stage.log}.log",
        benchmark:
            f"{BENCHMARKS}/{stage.log}.tsv"
        conda:
            ENVIRONMENT
        threads: threads_by_size
        resources:
            **asks_for(stage.cost),
        params:
            **reuse.params(stage.name, **stage.params()),
        script:
            "../../scripts/prepare.py"


for stage in stages.stage_rules(plan, "measure"):

    rule:
        """One embedding, measured for one use."""
        name:
            stage.name
        input:
            unpack(reuse.inputs(stage.name, **stage.inputs())),
        output:
            **stage.outputs,
        log:
            f"{LOGS}/{stage.log}.log",
        benchmark:
            f"{BENCHMARKS}/{stage.log}.tsv"
        conda:
            ENVIRONMENT
        threads: threads_by_size
        resources:
            **asks_for(stage.cost),
        params:
            **reuse.params(stage.name, **stage.params()),
        script:
            "../../scripts/measure.py"


for stage in stages.stage_rules(plan, "compare"):

    rule:
        """One dataset's verdict for one use, which no other dataset's failure holds up."""
        name:
            stage.name
        input:
            unpack(reuse.inputs(stage.name, **stage.inputs())),
        output:
            **stage.outputs,
        log:
            f"{LOGS}/{stage.log}.log",
        benchmark:
            f"{BENCHMARKS}/{stage.log}.tsv"
        localrule: not stage.stage.heavy
        conda:
            ENVIRONMENT
        threads: threads_by_size if stage.stage.heavy else 1
        resources:
            **asks_for(stage.cost),
        params:
            **reuse.params(stage.name, **stage.params(), version=VERSION),
        script:
            "../../scripts/compare.py"


rule summarise:
    """Every dataset's outcomes in one set of tables, for exactly what the config names now."""
    input:
        unpack(reuse.inputs("summarise", outcomes=stages.outcome_files(plan))),
    output:
        **TABLES,
    log:
        f"{LOGS}/summarise.log",
    benchmark:
        f"{BENCHMARKS}/summarise.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(summary_cost),
    params:
        **reuse.params(
            "summarise",
            version=VERSION,
            outcomes=stages.outcome_folders(plan),
            trainings=summary_plan.trainings(plan),
        ),
    script:
        "../../scripts/summarise.py"


rule export:
    """The network and the selected vectors, for other tools."""
    input:
        unpack(
            reuse.inputs(
                "export",
                network=f"{DATA}/network.npz",
                scores=TABLES["scores"],
                embeddings=embeddings_of,
                baskets=lambda wildcards: stages.basket_file(plan, wildcards.dataset),
            )
        ),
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
        **asks_for(export_cost),
    params:
        **reuse.params("export", version=VERSION),
    script:
        "../../scripts/export.py"
