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
