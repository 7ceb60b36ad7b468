# Each use in uses/registry.py gets up to three rules, which run the steps that Python and the commands run.
# They are named as the use's stages say, such as `baselines`, `score` and `compare_reading`.
for stage in stages.stage_rules(plan):

    job = reuse.rule(stage.name, stage.log)

    rule:
        """One step of a use: preparing a dataset, measuring one embedding, or one dataset's verdict."""
        name:
            stage.name
        input:
            unpack(job.inputs(**stage.inputs())),
        output:
            **job.outputs(**stage.outputs),
        log:
            job.log,
        benchmark:
            job.benchmark
        localrule: stage.is_light
        conda:
            ENVIRONMENT
        threads: 1 if stage.is_light else threads_by_size
        resources:
            **asks_for(stage.cost),
        params:
            **job.params(**stage.params()),
        script:
            SCRIPTS / "{params.step}.py"


job = reuse.rule("summarise", "summarise")


rule summarise:
    """Every dataset's outcomes in one set of tables, for exactly what the config names now."""
    input:
        unpack(job.inputs(outcomes=stages.outcome_files(plan))),
    output:
        **job.outputs(**TABLES),
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(summary_cost),
    params:
        **job.params(
            version=VERSION,
            outcomes=stages.outcome_folders(plan),
            trainings=summary_plan.trainings(plan),
            graphs=summary_plan.graphs(plan),
            published=lambda wildcards: [reuse.maker(path).stem for path in PUBLISHED],
        ),
    script:
        SCRIPTS / "summarise.py"


job = reuse.rule("write_vectors", f"{DATASET}/export")


rule write_vectors:
    """The network and the selected vectors, for other tools."""
    input:
        unpack(
            job.inputs(
                network=f"{DATA}/network.npz",
                scores=TABLES["scores"],
                embeddings=embeddings_of,
                baskets=lambda wildcards: stages.basket_file(plan, wildcards.dataset),
            )
        ),
    output:
        **job.outputs(listing=f"{RESULTS}/exports/{{dataset}}/{LISTING}"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(export_cost),
    params:
        **job.params(version=VERSION),
    script:
        SCRIPTS / "write_vectors.py"
