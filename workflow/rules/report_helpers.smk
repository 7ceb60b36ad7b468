CAPTIONS = FOLDER / "workflow" / "captions"
TABLE_TITLES = {"table1": "Table 1", "table2": "Table 2", "grid": "Grid", "funnel": "Filter funnel"}


def captioned(path, caption, category, **labels):
    """Lists a file in `snakemake --report`."""
    return report(path, caption=str(CAPTIONS / f"{caption}.rst"), category=category, labels=labels)


def table_files():
    return {
        f"{name}_{form}": captioned(
            f"{RESULTS}/tables/{name}.{form}", name, "Tables", table=title, format=form
        )
        for name, title in TABLE_TITLES.items()
        for form in ("csv", "md", "tex")
    } | {
        f"{name}_{form}": captioned(
            f"{RESULTS}/tables/{name}.{form}", "summary", "Tables", table=name, format=form
        )
        for name in summary_plan.paper_tables(plan)
        for form in ("md", "tex")
    }


def wanted_figures():
    """The first distance's attraction figure has the plain name. A grid figure needs a model with a grid."""
    figures = []
    for dataset in DATASETS:
        folder = f"figures/{dataset}"
        for index, distance in enumerate(plan.config.options.distances):
            stem = f"{folder}/attraction_{distance}" if index else f"{folder}/attraction"
            figures.append({"kind": "attraction", "dataset": dataset, "distance": distance, "stem": stem})
        if any(len(model.points) > 1 for model in plan.config.models_of(dataset).values()):
            figures.append({"kind": "grid", "dataset": dataset, "distance": "all", "stem": f"{folder}/grid"})
    return figures


def figure_files(kind, dataset, distance, stem):
    labels = {"dataset": dataset, "figure": kind, "distance": distance}
    return [
        captioned(f"{RESULTS}/{stem}.{form}", kind, "Figures", **labels, format=form)
        for form in ("svg", "pdf", "png")
    ]


def figures_cost(wildcards):
    """Drawing holds the run's tables, as summarising does, and takes a moment for each embedding."""
    tables = summary_cost(wildcards)
    return Cost(
        megabytes=tables.megabytes + 200,
        seconds=tables.seconds + sum(len(plan.candidates(name)) for name in DATASETS),
    )


def report_cost(wildcards):
    """Every input is read once more, for its checksum."""
    drawing = figures_cost(wildcards)
    return Cost(drawing.megabytes, drawing.seconds + needs.input_megabytes(plan.input_files()) / 50)


def theorem_cost(wildcards):
    """Walks and training run on a small sample, so only loading the network grows."""
    return Cost(megabytes=600 + 5e-5 * size_of(wildcards.dataset).edges, seconds=180)
