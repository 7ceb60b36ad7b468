"""A run's tables, as pdfLaTeX sets them."""

import subprocess


def typeset(results, folder):
    """The text of a document that inputs every table of the results, and loads no package."""
    tables = "".join(rf"\input{{{path}}}\clearpage" for path in sorted(results.glob("tables/*.tex")))
    (folder / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    return subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=folder, text=True)
