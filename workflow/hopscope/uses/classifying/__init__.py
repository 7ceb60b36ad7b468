"""Classifying: which embedding predicts the nodes' labels best, and does it beat what needs no embedding?"""

from collections.abc import Iterable
from typing import Any, ClassVar

from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.models.base import Cost
from hopscope.uses.base import Sizes, Stage, Use

BASELINES = ("majority", "degree", "propagation")


def classifying_cost(sizes: Sizes, settings: ClassificationSettings) -> Cost:
    """The cost with 128 dimensions and 50 labels, since neither is known when jobs are planned."""
    return Cost(
        megabytes=500
        + 1e-4 * sizes.edges
        + sizes.nodes * (4e-3 + 3e-3 * sizes.threads + 2e-3 * sizes.candidates),
        seconds=120 + 2e-3 * sizes.nodes * sizes.candidates + 5e-5 * sizes.edges,
    )


class Classifying(Use):
    name = "classifying"
    title = "Predicting labels"
    question = "Which model predicts each {item}'s label best?"
    key = "classification"
    settings = ClassificationSettings
    chooses_point = True
    measuring = Stage(needs=("labels",), parts=("vectors",), keys=(), cost=classifying_cost)
    # The classifiers are fitted here, on the nodes that every embedding has a vector for.
    comparing = Stage(needs=("labels", "unfiltered"), cost=classifying_cost, heavy=True)
    tables: ClassVar = {"table": "classification", "differences": "classification_differences"}

    def revision(self) -> object:
        return 2

    def problems(self, entry: Any, models: Iterable[str]) -> Iterable[str]:
        if entry.labels is None or (
            (columns := entry.labels.columns) and columns.name is not None and columns.group is None
        ):
            yield "labels: there is nothing to predict. Give the dataset `labels`, with a column of `group`."
        for model in sorted(set(BASELINES) & set(models)):
            yield f"baselines: the model {model!r} has the name of a baseline. Rename it."


USE = Classifying()
