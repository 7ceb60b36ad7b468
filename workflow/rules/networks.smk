job = reuse.rule("download", "downloads/{download}")


rule download:
    """Local, because compute nodes often have no internet."""
    input:
        unpack(job.inputs()),
    output:
        **job.outputs(file=f"{RESULTS}/downloads/{{download}}"),
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(SMALL),
    params:
        **job.params(source=download_source),
    script:
        SCRIPTS / "download.py"


job = reuse.rule("extract", "extracted/{members}")


rule extract:
    """Take members out of a downloaded archive."""
    input:
        unpack(job.inputs(archive=archive_of)),
    output:
        **job.outputs(listing=f"{RESULTS}/extracted/{{members}}/{LISTING}"),
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(SMALL),
    params:
        **job.params(member=lambda wildcards: plan.extractions[wildcards.members].member),
    script:
        SCRIPTS / "extract.py"


job = reuse.rule("labels", f"{DATASET}/labels")


rule labels:
    """Names and groups of the items."""
    input:
        unpack(job.inputs(files=lambda wildcards: plan.files(dataset_of(wildcards).labels))),
    output:
        **job.outputs(labels=f"{DATA}/labels.parquet"),
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(lambda wildcards: needs.loading(plan.files(dataset_of(wildcards).labels))),
    params:
        **job.params(revision=1, labels=lambda wildcards: chosen(dataset_of(wildcards).labels)),
    script:
        SCRIPTS / "labels.py"


job = reuse.rule("interactions", f"{DATASET}/interactions")


rule interactions:
    """A dataset's rows, read once."""
    input:
        unpack(job.inputs(files=dataset_files, labels=naming_labels)),
    output:
        **job.outputs(interactions=f"{DATA}/interactions.npz", funnel=f"{DATA}/interactions.parquet"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(input_cost),
    params:
        **job.params(revision=1, dataset=settings_of("input")),
    script:
        SCRIPTS / "interactions.py"


job = reuse.rule("plays", f"{DATASET}/plays")


rule plays:
    """A count of plays that the config does not name. It is read apart, so that no model depends on it."""
    input:
        unpack(job.inputs(files=dataset_files, labels=naming_labels)),
    output:
        **job.outputs(plays=f"{DATA}/plays.npz"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(input_cost),
    params:
        **job.params(revision=1, dataset=settings_of("input")),
    script:
        SCRIPTS / "plays.py"


job = reuse.rule("halves", HALVED)


rule halves:
    """Two halves of the baskets, which go through the same rules as any dataset, and how far they agree."""
    input:
        unpack(job.inputs(interactions=interaction_files)),
    output:
        **job.outputs(
            **{name: f"{RESULTS}/{HALVED}/{name}.npz" for name in ("half", "fresh")},
            record=f"{DATA}/replicability.json",
        ),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(halves_cost),
    params:
        **job.params(revision=1, dataset=filter_settings),
    script:
        SCRIPTS / "halves.py"


job = reuse.rule("baskets", f"{DATASET}/baskets")


rule baskets:
    """Interactions to filtered baskets."""
    input:
        unpack(job.inputs(interactions=interaction_files)),
    output:
        **job.outputs(
            baskets=f"{DATA}/baskets.npz", funnel=f"{DATA}/baskets.parquet", record=f"{DATA}/baskets.json"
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
        **job.params(revision=1, dataset=settings_of("baskets")),
    script:
        SCRIPTS / "baskets.py"


job = reuse.rule("network", f"{DATASET}/network")


rule network:
    """Baskets or edges to the network S."""
    input:
        unpack(job.inputs(files=edge_files, edges=training_edges, baskets=basket_files)),
    output:
        **job.outputs(
            network=f"{DATA}/network.npz",
            pairs=f"{DATA}/unfiltered.npz",
            funnel=f"{DATA}/funnel.parquet",
            record=f"{DATA}/network.json",
        ),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(network_cost),
    params:
        **job.params(revision=1, dataset=network_settings),
    script:
        SCRIPTS / "network.py"


job = reuse.rule("classes", f"{DATASET}/classes")


rule classes:
    """The class of every pair in S, P and H, shared by all embeddings."""
    input:
        unpack(
            job.inputs(
                network=f"{DATA}/network.npz",
                pairs=f"{DATA}/unfiltered.npz",
                record=f"{DATA}/network.json",
                labels=lambda wildcards: f"{DATA}/labels.parquet".format(
                    dataset=whole_of(wildcards.dataset)
                ),
            )
        ),
    output:
        **job.outputs(classes=f"{DATA}/classes.npz", properties=f"{DATA}/properties.parquet"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        **asks_for(classes_cost),
    params:
        **job.params(revision=1, settings=proximity_settings),
    script:
        SCRIPTS / "classes.py"
