SPLIT_EXPORTS = [
    f"{RESULTS}/split_exports/{name}/{LISTING}"
    for name in plan.datasets_with("holdout")
    if plan.config.options.export
]


def rows_to_split(wildcards):
    return [] if is_graph(wildcards) else [f"{DATA}/interactions.npz", f"{DATA}/interactions.parquet"]


def test_files(wildcards):
    return plan.files(dataset_of(wildcards).sources().get("holdout"))


def split_settings(wildcards):
    return chosen(dataset_of(wildcards).holdout, ["by", "share", "seed", "repeats"])


def all_rows(wildcards):
    return (
        [f"{DATA}/network.npz"]
        if is_graph(wildcards)
        else [f"{DATA}/baskets.npz", f"{DATA}/interactions.npz"]
    )


def catalogue_of(wildcards):
    return dataset_of(wildcards).holdout.catalogue


def with_arcs(wildcards):
    """The embeddings of the first seed that a directed graph needs trained again, with its arcs."""
    return [
        f"{RESULTS}/{EMBEDDING}.npz".format(**names | {"dataset": wildcards.dataset + WITH_ARCS})
        for names in plan.candidates(wildcards.dataset)
        if names["seed"] == plan.config.options.first_seed
        and plan.may_keep_direction(wildcards.dataset, names["model"], names["point"])
    ]


def first_seeds(wildcards):
    """What tells each embedding of the first seed from the others, and where it lies among the results."""
    return [
        {
            "model": names["model"],
            "point": plan.point(names["model"], names["point"]).label,
            "method": plan.config.models[names["model"]].method,
            "params": plan.point(names["model"], names["point"]).json,
            "embedding": f"{EMBEDDING.format(**names)}.npz",
        }
        for names in plan.candidates(wildcards.dataset)
        if names["seed"] == plan.config.options.first_seed
    ]
