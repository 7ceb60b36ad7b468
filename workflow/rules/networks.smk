rule download:
    """Local, because compute nodes often have no internet."""
    input:
        unpack(reuse.inputs("download")),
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
        **asks_for(SMALL),
    params:
        **reuse.params("download", source=download_source),
    script:
        "../../scripts/download.py"


rule extract:
    """Take members out of a downloaded archive."""
    input:
        unpack(reuse.inputs("extract", archive=archive_of)),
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
        **asks_for(SMALL),
    params:
        **reuse.params("extract", member=lambda wildcards: plan.extractions[wildcards.members].member),
    script:
        "../../scripts/extract.py"


rule labels:
    """Names and groups of the items."""
    input:
        unpack(reuse.inputs("labels", files=label_files)),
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
        **asks_for(labels_cost),
    params:
        **reuse.params("labels", revision=1, labels=label_settings),
    script:
        "../../scripts/labels.py"


rule interactions:
    """A dataset's rows, read once."""
    input:
        unpack(reuse.inputs("interactions", files=dataset_files, labels=naming_labels)),
    output:
        interactions=f"{DATA}/interactions.npz",
        funnel=f"{DATA}/interactions.parquet",
    log:
        f"{LOGS}/{DATASET}/interactions.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/interactions.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(input_cost),
    params:
        **reuse.params("interactions", revision=1, dataset=settings_of("input")),
    script:
        "../../scripts/interactions.py"


rule plays:
    """A count of plays that the config does not name. It is read apart, so that no model depends on it."""
    input:
        unpack(reuse.inputs("plays", files=dataset_files, labels=naming_labels)),
    output:
        plays=f"{DATA}/plays.npz",
    log:
        f"{LOGS}/{DATASET}/plays.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/plays.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(input_cost),
    params:
        **reuse.params("plays", revision=1, dataset=settings_of("input")),
    script:
        "../../scripts/plays.py"


rule baskets:
    """Interactions to filtered baskets."""
    input:
        unpack(reuse.inputs("baskets", interactions=interaction_files)),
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
        **asks_for(input_cost),
    params:
        **reuse.params("baskets", revision=1, dataset=settings_of("baskets")),
    script:
        "../../scripts/baskets.py"


rule network:
    """Baskets or edges to the network S."""
    input:
        unpack(reuse.inputs("network", files=edge_files, edges=training_edges, baskets=basket_files)),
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
        **asks_for(network_cost),
    params:
        **reuse.params("network", revision=1, dataset=network_settings),
    script:
        "../../scripts/network.py"


rule classes:
    """The class of every pair in S, P and H, shared by all embeddings."""
    input:
        unpack(
            reuse.inputs(
                "classes",
                network=f"{DATA}/network.npz",
                pairs=f"{DATA}/unfiltered.npz",
                record=f"{DATA}/network.json",
                labels=f"{DATA}/labels.parquet",
            )
        ),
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
        **asks_for(classes_cost),
    params:
        **reuse.params("classes", revision=1, settings=proximity_settings),
    script:
        "../../scripts/classes.py"
