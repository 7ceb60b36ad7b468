"""Classifying: which embedding predicts the nodes' labels best, and does it beat what needs no embedding?"""

from collections.abc import Iterable
from typing import Any, ClassVar

from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.models.base import Cost
from hopscope.uses.base import Sizes, Stage, Use

BASELINES = ("majority", "degree", "propagation")
_NEEDS = ("labels", "network", "catalogue")


def classifying_cost(sizes: Sizes, settings: ClassificationSettings) -> Cost:
    """The cost of a step with 128 dimensions and 50 labels, since neither is known when jobs are planned."""
    return Cost(
        megabytes=500 + 1e-4 * sizes.edges + sizes.nodes * (4e-3 + 3e-3 * sizes.threads),
        seconds=120 + 1e-2 * sizes.nodes + 5e-5 * sizes.edges,
    )


class Classifying(Use):
    name = "classifying"
    title = "Predicting labels"
    question = "Which model predicts each {item}'s label best?"
    introduction = (
        "A classifier learned from the vectors of some labelled nodes, and then predicted the labels of the "
        "others. A baseline predicts the same labels without any embedding."
    )
    key = "classification"
    settings = ClassificationSettings
    preparing = Stage(needs=_NEEDS, parts=("baselines",), cost=classifying_cost)
    measuring = Stage(needs=_NEEDS, parts=("splits", "nodes"), cost=classifying_cost)
    comparing = Stage(needs=_NEEDS)
    tables: ClassVar = {"table": "classification", "differences": "classification_differences"}

    def problems(self, entry: Any, models: Iterable[str]) -> Iterable[str]:
        if entry.labels is None or (entry.labels.columns and entry.labels.columns.group is None):
            yield "labels: there is nothing to predict. Give the dataset `labels`, with a column of `group`."
        for model in sorted(set(BASELINES) & set(models)):
            yield f"baselines: the model {model!r} has the name of a baseline. Rename it."


USE = Classifying()
