"""A dataset's network outside the jobs, to tell whether stored vectors belong to it."""

from typing import Any

from hopscope.config import datasets
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.data.build import network_from
from hopscope.data.funnel import Funnel
from hopscope.io.store.files import files_in
from hopscope.pipeline.inputs import read_edges, read_interactions, read_labels
from hopscope.pipeline.plan import Plan


def network_of(plan: Plan, name: str) -> Network | None:
    """It is None where the job that reads it will give an error."""
    dataset: Any = plan.config.dataset(name)
    labels, funnel = None, Funnel()
    try:
        files = files_in(plan.files(dataset))
        if isinstance(dataset, datasets.EdgesDataset):
            return network_from(read_edges(files, dataset), dataset, funnel)
        if plan.filters_by_name(name):
            labels = read_labels(files_in(plan.files(dataset.labels)), dataset.labels)
        return network_from(read_interactions(files, dataset, labels, funnel), dataset, funnel)
    except (InputError, FileNotFoundError):
        return None
