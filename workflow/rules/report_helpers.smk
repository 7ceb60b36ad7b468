CAPTIONS = Path(workflow.basedir, "workflow", "captions")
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
    }
