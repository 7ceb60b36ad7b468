include: "report_helpers.smk"


rule tables:
    """Tables 1 and 2, the grid and the filter funnel."""
    input:
        **{name: STUDY[name] for name in ("networks", "summary", "grid", "funnel")},
    output:
        **table_files(),
        terminal=f"{RESULTS}/tables/table2.txt",
    log:
        f"{LOGS}/tables.log",
    benchmark:
        f"{BENCHMARKS}/tables.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(SMALL),
        runtime=minutes(SMALL),
    params:
        code=code("tables"),
    script:
        "../../scripts/tables.py"


rule figures:
    """The attraction figures and the grids. One job draws them all, since matplotlib is slow to load."""
    input:
        **{name: STUDY[name] for name in ("attraction", "summary", "grid")},
    output:
        figures=[file for figure in wanted_figures() for file in figure_files(**figure)],
    log:
        f"{LOGS}/figures.log",
    benchmark:
        f"{BENCHMARKS}/figures.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(figures_cost),
        runtime=minutes(figures_cost),
    params:
        figures=lambda wildcards: canonical(wanted_figures()),
        code=code("figures"),
    script:
        "../../scripts/figures.py"


rule theorem:
    """Real walks and real training, beside what the matrix of deepwalk_mf predicts."""
    input:
        network=f"{DATA}/network.npz",
        record=f"{DATA}/network.json",
    output:
        convergence=f"{DATA}/theorem_convergence.parquet",
        agreement=f"{DATA}/theorem_agreement.parquet",
    log:
        f"{LOGS}/{DATASET}/theorem.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/theorem.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(theorem_cost),
        runtime=minutes(theorem_cost),
    params:
        window=10,
        seed=0,
        code=code("theorem"),
    script:
        "../../scripts/theorem.py"


rule theorem_figure:
    """Apart from its data, so that a change of style trains nothing."""
    input:
        **rules.theorem.output,
    output:
        figures=figure_files("theorem", "{dataset}", "none", f"{RESULTS}/figures/{{dataset}}/theorem"),
    log:
        f"{LOGS}/{DATASET}/theorem_figure.log",
    benchmark:
        f"{BENCHMARKS}/{DATASET}/theorem_figure.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(SMALL),
        runtime=minutes(SMALL),
    params:
        code=code("theorem_figure"),
    script:
        "../../scripts/theorem_figure.py"


rule html_report:
    """The report: one page that opens with the answer."""
    input:
        **STUDY,
        sources=plan.input_files(),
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
        mem_mb=memory(report_cost),
        runtime=minutes(report_cost),
    params:
        config=lambda wildcards: plan.config.as_yaml(),
        code=code("report"),
    script:
        "../../scripts/report.py"
