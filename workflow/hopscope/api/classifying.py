"""`hopscope.classify`."""

from typing import Any

import pandas as pd

from hopscope.api import options as names
from hopscope.api.answers import UseAnswer
from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import by_seed, item_vectors
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.table_options import LabelOptions
from hopscope.data.build import BuiltNetwork
from hopscope.data.labels import with_split
from hopscope.io.node_labels import as_node_labels, read_node_labels
from hopscope.io.node_splits import as_split, read_split
from hopscope.io.patterns import matching_files
from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.report.markup import Table
from hopscope.uses.classifying import USE
from hopscope.uses.classifying.sections import classification_table
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset


class Classification(UseAnswer):
    """What `hopscope.classify` returns.

    Attributes:
        verdict: the `model` to use, if any, those `tied` with it, and the `sentence` that says why.
        notes: what was left out of the input, or changed in it.
    """

    @property
    def table(self) -> pd.DataFrame:
        """`micro_f1` and `macro_f1` for each embedding and baseline, best first."""
        return self._outcome.tables["table"]

    @property
    def differences(self) -> pd.DataFrame:
        """Each pair's difference in the deciding `measure`, with its margin."""
        return self._outcome.tables["differences"]

    def _tables(self, verbose: bool) -> list[Table]:
        return [classification_table(self.table, self._outcome.nouns)]


@with_options("classify")
def classify(
    labels: Any, embeddings: Any, graph: Any = None, share: float = 0.5, *, split: Any = None, **options: Any
) -> Classification:
    """Say which embedding predicts the nodes' labels best, and whether it beats using no embedding.

    Args:
        labels: a dict or Series from each id to its label or list of labels; a DataFrame with a row for each
            id and label; an array of classes or a matrix of 0 and 1, whose row i is node i; or a path.
        embeddings: the nodes' vectors by name, each in any form that `score` takes, or their files. A list
            under one name holds that model's seeds.
        graph: in any form that `score` takes. It adds the baselines `degree` and `propagation`.
        share: the share of the labelled nodes that the classifier learns from.
        split: a fixed split, in place of random ones. It is each node's part (train, valid or test) in any
            form that `labels` takes, a column of `labels`, or a dict from each part to its ids or its mask.

    Example:
        >>> import hopscope
        >>> labels = {node: "odd" if node % 2 else "even" for node in range(60)}
        >>> vectors = {node: [1 - node % 2, node % 2] for node in range(60)}
        >>> hopscope.classify(labels, {"parity": vectors}).verdict.model
        'parity'
    """
    with Door("classify", options, share=share) as door:
        settings = door.settings(ClassificationSettings)
        named, keys = by_seed(embeddings, "embeddings")
        if not named:
            raise InputError("There is no embedding to classify with. Give at least one.")
        table, network = _labels(door, labels, split), _graph(door, graph)
        vectors = item_vectors(door, named, two_sided=True)
        door.refuse_idle()
        if "split" in table and settings != ClassificationSettings():
            door.refuse(["share"], "is for random splits, and this split is fixed")
        nouns = network.nouns if isinstance(network, BuiltNetwork) else GRAPH_NOUNS
        data = Dataset(nouns=nouns, labels=table, unfiltered=network)
        data.once(USE.steps.labelled_in_silence)  # so that a fault in the labels is not laid on an embedding
        outcome = run(USE, data, [Candidate(keys[name], own) for name, own in vectors.items()], settings)
    return Classification(outcome, door, {} if "split" in table else settings)


def _labels(door: Door, labels: Any, split: Any) -> pd.DataFrame:
    group, lines = door.options.get("group_column"), door.options.get("lines")
    if lines:
        door.refuse(["table_format"], "and `lines` both say how the file is laid out. Leave one out")
    layout = door.settings(LabelOptions, names.TABLE_NAMES, format="lines" if lines else None)
    item, column = door.options.get("item"), door.options.get("split_column")
    if split is not None:
        door.refuse(["split_column"], "and `split` both give the split. Leave one out")
        is_column = (
            isinstance(split, str) and not matching_files(split) and split in door.column_names(labels)
        )
        split, column = (None, split) if is_column else (split, "none")
    if is_path(labels):
        table = read_node_labels(door.files_of(labels), layout, item=item, group=group, split=column)
    else:
        table = as_node_labels(labels, group, layout, item, column)
    if split is None:
        return table
    own = LabelOptions(encoding=layout.encoding, one_based=layout.one_based)
    return with_split(
        table, read_split(door.files_of(split), own) if is_path(split) else as_split(split, own)
    )


def _graph(door: Door, graph: Any) -> Network | None:
    """The graph has options of its own, since those of a table's layout are the labels'."""
    if graph is None:
        door.refuse(names.SECOND_GRAPH.fields, "says how to read `graph`. Give that too")
        return None
    own = {
        key.removeprefix("graph_"): door.options.get(key)
        for key in (*names.SECOND_GRAPH.fields, "encoding", "trust_ids")
    }
    second = Door("classify", {}, **own)
    second.files = door.files
    return second.graph(graph)
