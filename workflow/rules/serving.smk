PICK_EXPORTS = [
    f"{RESULTS}/serving/{name}/{LISTING}"
    for name in plan.datasets_with("holdout")
    if plan.config.options.export
]


job = reuse.rule("export_pick", f"{DATASET}/export_pick")


rule export_pick:
    """The recommending verdict's pick, as trained on all rows, for an inner-product index."""
    input:
        unpack(
            job.inputs(
                table=f"{RESULTS}/outcomes/{{dataset}}/recommending/table.parquet",
                rows=all_rows,
                embeddings=embeddings_of,
                with_arcs=with_arcs,
                catalogue=lambda wildcards: plan.files(catalogue_of(wildcards)),
            )
        ),
    output:
        **job.outputs(listing=f"{RESULTS}/serving/{{dataset}}/{LISTING}"),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(lambda wildcards: Cost(*map(sum, zip(input_cost(wildcards), export_cost(wildcards))))),
    params:
        **job.params(
            version=VERSION,
            candidates=first_seeds,
            catalogue=lambda wildcards: chosen(catalogue_of(wildcards)),
            repeats=lambda wildcards: dataset_of(wildcards).holdout.repeats,
        ),
    script:
        SCRIPTS / "export_pick.py"
