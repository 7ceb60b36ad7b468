"""Write each table as CSV, Markdown and LaTeX, and the scores and verdicts as plain text."""

from pathlib import Path

from hopscope.core.nouns import Nouns
from hopscope.io.store.files import load_table, save_text
from hopscope.pipeline.job import Job, run_job
from hopscope.report.markup import as_latex, as_markdown, as_terminal
from hopscope.report.tables import funnel_table, grid_table, network_table, spreadsheet_csv
from hopscope.uses.page import overview_text, verdicts_text
from hopscope.uses.reading import score_tables
from hopscope.uses.store import load_outcomes
from hopscope.uses.summary import load_summary


def main(job: Job) -> None:
    networks, summary = load_table(job.input.networks), load_table(job.input.summary)
    grid, funnel = load_table(job.input.grid), load_table(job.input.funnel)
    contents = {
        "table1": (networks.drop(columns="network"), [network_table(networks)]),
        "table2": (summary, [score_tables.overview(summary), score_tables.detail(summary)]),
        "grid": (grid, [grid_table(grid)]),
        "funnel": (funnel, [funnel_table(funnel)]),
    }
    for name, (values, tables) in contents.items():
        save_text(job.output[f"{name}_csv"], spreadsheet_csv(values))
        save_text(job.output[f"{name}_md"], "\n".join(map(as_markdown, tables)))
        save_text(job.output[f"{name}_tex"], "\n".join(map(as_latex, tables)))
    briefs = (
        f"{name}\n{as_terminal(score_tables.brief(rows))}\n" for name, rows in summary.groupby("dataset")
    )
    save_text(job.output.terminal, "\n".join(briefs))

    results = Path(job.input.verdicts).parent
    outcomes = load_outcomes(results, {dataset: Nouns(*words) for dataset, words in job.params.nouns.items()})
    across = load_summary(results)
    for name, tables in across.tables(outcomes).items():
        if f"{name}_tex" in dict(job.output.items()):
            save_text(job.output[f"{name}_md"], "\n".join(map(as_markdown, tables)))
            save_text(job.output[f"{name}_tex"], "\n".join(map(as_latex, tables)))
    save_text(job.output.verdicts, across.text() + verdicts_text(outcomes))
    save_text(job.output.answer, overview_text(outcomes))


if __name__ == "__main__":
    run_job(main, globals())
