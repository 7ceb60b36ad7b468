rule download:
    """Local, because compute nodes often have no internet."""
    output:
        file=f"{RESULTS}/downloads/{{download}}",
    log:
        f"{LOGS}/downloads/{{download}}.log",
    benchmark:
        f"{BENCHMARKS}/downloads/{{download}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(SMALL),
        runtime=minutes(SMALL),
    params:
        url=lambda wildcards: plan.downloads[wildcards.download].url,
        checksum=lambda wildcards: plan.downloads[wildcards.download].checksum,
        code=code("download"),
    script:
        "../../scripts/download.py"


rule extract:
    """Take members out of a downloaded archive."""
    input:
        archive=lambda wildcards: f"{RESULTS}/downloads/{plan.extractions[wildcards.members].download_name()}",
    output:
        folder=directory(f"{RESULTS}/extracted/{{members}}"),
    log:
        f"{LOGS}/extracted/{{members}}.log",
    benchmark:
        f"{BENCHMARKS}/extracted/{{members}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(SMALL),
        runtime=minutes(SMALL),
    params:
        member=lambda wildcards: plan.extractions[wildcards.members].member,
        code=code("extract"),
    script:
        "../../scripts/extract.py"


rule labels:
    """Names and groups of the items."""
    input:
        files=lambda wildcards: plan.files(dataset_of(wildcards).labels),
    output:
        labels=f"{DATA}/labels.parquet",
    log:
        f"{LOGS}/{DATASET}/labels.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/labels.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(labels_cost),
        runtime=minutes(labels_cost),
    params:
        labels=label_settings,
        content=lambda wildcards: content_of(dataset_of(wildcards).labels),
        code=code("labels"),
    script:
        "../../scripts/labels.py"


rule baskets:
    """Rows to filtered baskets."""
    input:
        files=lambda wildcards: plan.files(dataset_of(wildcards)),
        labels=lambda wildcards: [f"{DATA}/labels.parquet".format(**wildcards)]
        * plan.filters_by_name(wildcards.dataset),
    output:
        baskets=f"{DATA}/baskets.npz",
        funnel=f"{DATA}/baskets.parquet",
        record=f"{DATA}/baskets.json",
    log:
        f"{LOGS}/{DATASET}/baskets.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/baskets.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(reading_cost),
        runtime=minutes(reading_cost),
    params:
        dataset=lambda wildcards: canonical(dataset_of(wildcards).reading_keys()),
        content=lambda wildcards: content_of(dataset_of(wildcards)),
        code=code("baskets"),
    script:
        "../../scripts/baskets.py"


rule network:
    """Baskets or edges to the network S."""
    input:
        unpack(network_inputs),
    output:
        network=f"{DATA}/network.npz",
        pairs=f"{DATA}/unfiltered.npz",
        funnel=f"{DATA}/funnel.parquet",
        record=f"{DATA}/network.json",
    log:
        f"{LOGS}/{DATASET}/network.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/network.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(network_cost),
        runtime=minutes(network_cost),
    params:
        settings=network_settings,
        code=code("network"),
    script:
        "../../scripts/network.py"


rule classes:
    """The class of every pair in S, P and H, shared by all embeddings."""
    input:
        network=f"{DATA}/network.npz",
        pairs=f"{DATA}/unfiltered.npz",
        record=f"{DATA}/network.json",
        labels=f"{DATA}/labels.parquet",
    output:
        classes=f"{DATA}/classes.npz",
        properties=f"{DATA}/properties.parquet",
    log:
        f"{LOGS}/{DATASET}/classes.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/classes.tsv"
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(classes_cost),
        runtime=minutes(classes_cost),
    params:
        settings=lambda wildcards: plan.config.proximity_settings(wildcards.dataset).model_dump_json(),
        code=code("classes"),
    script:
        "../../scripts/classes.py"
