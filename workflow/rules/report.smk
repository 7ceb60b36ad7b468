include: "report_helpers.smk"


job = reuse.rule("tables", "tables")


rule tables:
    """Tables 1 and 2, the grid, the filter funnel, each use's table, the leaderboard and the cost."""
    input:
        unpack(job.inputs(**TABLES)),
    output:
        **job.outputs(
            **table_files(),
            terminal=f"{RESULTS}/tables/table2.txt",
            answer=f"{RESULTS}/tables/answer.txt",
            verdicts=f"{RESULTS}/tables/verdicts.txt",
        ),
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
        **job.params(version=VERSION, nouns=plan.config.nouns()),
    script:
        SCRIPTS / "tables.py"


job = reuse.rule("figures", "figures")


rule figures:
    """The attraction figures, the grids and the summary. One job draws all, since matplotlib is slow to load."""
    input:
        unpack(job.inputs(**TABLES)),
    output:
        **job.outputs(
            figures=[file for figure in wanted_figures() for file in figure_files(**figure)],
            listing=f"{RESULTS}/summary_figures/{LISTING}",
        ),
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(figures_cost),
    params:
        **job.params(version=VERSION, figures=wanted_figures()),
    script:
        SCRIPTS / "figures.py"


job = reuse.rule("theorem", f"{DATASET}/theorem")


rule theorem:
    """Real walks and real training, beside what the matrix of deepwalk_mf predicts."""
    input:
        unpack(job.inputs(network=f"{DATA}/network.npz")),
    output:
        **job.outputs(
            convergence=f"{DATA}/theorem_convergence.parquet",
            agreement=f"{DATA}/theorem_agreement.parquet",
            figures=figure_files("theorem", "{dataset}", "none", "figures/{dataset}/theorem"),
        ),
    log:
        job.log,
    benchmark:
        job.benchmark
    conda:
        ENVIRONMENT
    resources:
        **asks_for(theorem_cost),
    params:
        **job.params(revision=1, window=10, seed=0),
    script:
        SCRIPTS / "theorem.py"


job = reuse.rule("html_report", "report")


rule html_report:
    """The report: one page that opens with the answer."""
    input:
        unpack(job.inputs(**TABLES, sources=lambda wildcards: plan.input_files())),
    output:
        **job.outputs(
            page=captioned(f"{RESULTS}/report.html", "report", "Report", page="The answer and its evidence")
        ),
    log:
        job.log,
    benchmark:
        job.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(report_cost),
    params:
        **job.params(
            version=VERSION,
            nouns=plan.config.nouns(),
            config=lambda wildcards: plan.config.as_yaml(),
        ),
    script:
        SCRIPTS / "report.py"
