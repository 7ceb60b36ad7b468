"""Where the Snakefile and the example configs are."""

from pathlib import Path


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it around the package."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundle" if (package / "bundle" / "Snakefile").exists() else package.parents[1]


def snakefile() -> str:
    """The workflow's Snakefile, to import as a `module` of your own workflow."""
    return str(workflow_folder() / "Snakefile")
