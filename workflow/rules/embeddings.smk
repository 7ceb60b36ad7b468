rule walks:
    """Random walks, shared by every model and window that asks for the same ones."""
    input:
        network=f"{DATA}/network.npz",
    output:
        walks=f"{RESULTS}/{WALKS}.npy",
    log:
        f"{LOGS}/{WALKS}.log",
    benchmark:
        f"{BENCHMARKS}/{WALKS}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(walks_cost),
        runtime=minutes(walks_cost),
    params:
        settings=lambda wildcards: plan.walks[wildcards.walks].model_dump_json(),
        code=code("walks"),
    script:
        "../../scripts/walks.py"


rule embed:
    """One model at one grid point with one seed."""
    input:
        network=f"{DATA}/network.npz",
        walks=lambda wildcards: plan.walks_file(**wildcards),
        files=model_files,
    output:
        embedding=f"{RESULTS}/{EMBEDDING}.npz",
    log:
        f"{LOGS}/{EMBEDDING}.log",
    benchmark:
        f"{BENCHMARKS}/{EMBEDDING}.tsv"
    conda:
        ENVIRONMENT
    threads: lambda wildcards: point_of(wildcards).params.thread_count()
    resources:
        mem_mb=memory(embed_cost),
        runtime=minutes(embed_cost),
        gpu=lambda wildcards: int(point_of(wildcards).params.wants_gpu()),
    params:
        method=method_of,
        params=lambda wildcards: point_of(wildcards).json,
        content=lambda wildcards: glimpse(model_files(wildcards)),
        code=lambda wildcards: code("embed", registry.MODULES[method_of(wildcards)]),
    script:
        "../../scripts/embed.py"
