job = reuse.rule("walks", WALKS)


rule walks:
    """Random walks, shared by every model and window that asks for the same ones."""
    input:
        unpack(job.inputs(network=f"{DATA}/network.npz")),
    output:
        **job.outputs(walks=f"{RESULTS}/{WALKS}.npy"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(lambda wildcards: plan.walks[wildcards.walks].cost(*size_of(wildcards.dataset))),
    params:
        **job.params(revision=1, settings=lambda wildcards: chosen(plan.walks[wildcards.walks])),
    script:
        SCRIPTS / "walks.py"


job = reuse.rule("embed", EMBEDDING)


rule embed:
    """One model at one grid point with one seed."""
    input:
        unpack(
            job.inputs(
                network=lambda wildcards: f"{network_stem(wildcards.dataset)}.npz",
                walks=lambda wildcards: plan.walks_file(**wildcards),
                baskets=if_needed("baskets"),
                classes=if_needed("classes"),
                rows=if_needed("rows"),
                features=if_needed("features"),
                labels=if_needed("labels"),
                texts=if_needed("texts"),
                parts=if_needed("parts"),
                files=model_files,
            )
        ),
    output:
        **job.outputs(embedding=f"{RESULTS}/{EMBEDDING}.npz"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    threads: lambda wildcards: point_of(wildcards).params.thread_count()
    resources:
        **asks_for(lambda wildcards: point_of(wildcards).params.cost(*size_of(wildcards.dataset))),
        gpu=lambda wildcards: int(point_of(wildcards).params.wants_gpu()),
    params:
        **job.params(model=model_settings),
    script:
        SCRIPTS / "embed.py"
