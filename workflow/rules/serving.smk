PICK_EXPORTS = [
    f"{RESULTS}/serving/{name}" for name in plan.datasets_with("holdout") if plan.config.options.export
]


rule export_pick:
    """The recommending verdict's pick, as trained on all rows, for an inner-product index."""
    input:
        unpack(
            reuse.inputs(
                "export_pick",
                table=f"{RESULTS}/outcomes/{{dataset}}/recommending/table.parquet",
                rows=all_rows,
                embeddings=embeddings_of,
                catalogue=lambda wildcards: plan.files(catalogue_of(wildcards)),
            )
        ),
    output:
        folder=directory(f"{RESULTS}/serving/{{dataset}}"),
    log:
        f"{LOGS}/{DATASET}/export_pick.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/export_pick.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(lambda wildcards: Cost(*map(sum, zip(input_cost(wildcards), export_cost(wildcards))))),
    params:
        **reuse.params(
            "export_pick",
            version=VERSION,
            candidates=first_seeds,
            catalogue=lambda wildcards: chosen(catalogue_of(wildcards)),
            repeats=lambda wildcards: dataset_of(wildcards).holdout.repeats,
        ),
    script:
        "../../scripts/export_pick.py"
