include: "report_helpers.smk"


rule tables:
    """Tables 1 and 2, the grid, the filter funnel, each use's table, the leaderboard and the cost."""
    input:
        unpack(reuse.inputs("tables", **TABLES)),
    output:
        **table_files(),
        terminal=f"{RESULTS}/tables/table2.txt",
        verdicts=f"{RESULTS}/tables/verdicts.txt",
    log:
        f"{LOGS}/tables.log",
    benchmark:
        f"{BENCHMARKS}/tables.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(SMALL),
    params:
        **reuse.params("tables", version=VERSION, nouns=plan.config.nouns()),
    script:
        "../../scripts/tables.py"


rule figures:
    """The attraction figures, the grids and the summary. One job draws all, since matplotlib is slow to load."""
    input:
        unpack(reuse.inputs("figures", **TABLES)),
    output:
        figures=[file for figure in wanted_figures() for file in figure_files(**figure)],
        summary=directory(f"{RESULTS}/summary_figures"),
    log:
        f"{LOGS}/figures.log",
    benchmark:
        f"{BENCHMARKS}/figures.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(figures_cost),
    params:
        **reuse.params("figures", version=VERSION, figures=wanted_figures()),
    script:
        "../../scripts/figures.py"


rule theorem:
    """Real walks and real training, beside what the matrix of deepwalk_mf predicts."""
    input:
        unpack(reuse.inputs("theorem", network=f"{DATA}/network.npz")),
    output:
        convergence=f"{DATA}/theorem_convergence.parquet",
        agreement=f"{DATA}/theorem_agreement.parquet",
        figures=figure_files("theorem", "{dataset}", "none", "figures/{dataset}/theorem"),
    log:
        f"{LOGS}/{DATASET}/theorem.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/theorem.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(theorem_cost),
    params:
        **reuse.params("theorem", revision=1, window=10, seed=0),
    script:
        "../../scripts/theorem.py"


rule html_report:
    """The report: one page that opens with the answer."""
    input:
        unpack(reuse.inputs("html_report", **TABLES, sources=plan.input_files())),
    output:
        page=captioned(f"{RESULTS}/report.html", "report", "Report", page="The answer and its evidence"),
    log:
        f"{LOGS}/report.log",
    benchmark:
        f"{BENCHMARKS}/report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(report_cost),
    params:
        **reuse.params(
            "html_report",
            version=VERSION,
            nouns=plan.config.nouns(),
            config=lambda wildcards: plan.config.as_yaml(),
        ),
    script:
        "../../scripts/report.py"
