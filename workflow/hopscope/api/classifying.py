"""`hopscope.classify`, and the steps that it shares with the command."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.api.notes import warning_of_notes
from hopscope.comparison.verdicts import Verdict
from hopscope.core.errors import InputError
from hopscope.core.label_options import LabelOptions
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork, Catalogue
from hopscope.io.graphs.objects import as_network
from hopscope.io.node_labels import as_node_labels, read_node_labels
from hopscope.io.provenance import provenance
from hopscope.io.store.files import save_text
from hopscope.io.vectors.objects import as_vectors
from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.report.markup import as_terminal, wrapped
from hopscope.uses.classifying import USE
from hopscope.uses.classifying.sections import classification_table
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key, Outcome


@dataclass(frozen=True, eq=False, repr=False)
class Classification:
    """What `hopscope.classify` returns.

    Attributes:
        table: `micro_f1` and `macro_f1` for each embedding and baseline, best first.
        differences: each pair's difference in micro-F1, with its margin.
        verdict: the `model` to use, if any, those `tied` with it, and the `sentence` that says why.
        notes: what was left out of the input, or changed in it.
    """

    table: pd.DataFrame
    differences: pd.DataFrame
    verdict: Verdict
    notes: list[str]
    _outcome: Outcome

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        made_from = provenance([], {"share": float(self.table["share"].iloc[0])}, notes=self.notes)
        save_text(path, render_outcome(self._outcome, made_from))

    def __repr__(self) -> str:
        table = classification_table(self.table, self._outcome.nouns)
        return "\n\n".join(
            [verdict_text(self.verdict), as_terminal(table), "\n".join(map(wrapped, table.notes))]
        )

    def _repr_html_(self) -> str:
        # These two classes keep a notebook from typesetting a name like $x_1$.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'


def classify(
    labels: Any,
    embeddings: Mapping[str, Any],
    graph: Any = None,
    share: float = 0.5,
    *,
    group_column: ColumnKey | None = None,
) -> Classification:
    """Say which embedding predicts the nodes' labels best, and whether it beats using no embedding.

    Args:
        labels: a dict or Series from each id to its label or list of labels; a DataFrame with a row for each
            id and label; an array of classes or a matrix of 0 and 1, whose row i is node i; or a path.
        embeddings: the nodes' vectors by name, each in any form that `score` takes.
        graph: in any form that `score` takes. It adds the baselines `degree` and `propagation`.
        share: the share of the labelled nodes that the classifier learns from.
        group_column: the column of labels, in a table where several could be meant.

    Example:
        >>> import hopscope
        >>> labels = {node: "odd" if node % 2 else "even" for node in range(60)}
        >>> vectors = {node: [1 - node % 2, node % 2] for node in range(60)}
        >>> hopscope.classify(labels, {"parity": vectors}).verdict.model
        'parity'
    """
    settings = validated(ClassificationSettings, {"share": share})
    if not isinstance(embeddings, Mapping) or not embeddings:
        raise InputError('Give the embeddings by name, such as {"svd": first, "prone": second}.')
    with warning_of_notes() as notes:
        if isinstance(labels, str | Path):
            table = read_node_labels([labels], LabelOptions(), group=group_column)
        else:
            table = as_node_labels(labels, group_column)
        network = None if graph is None else as_network(graph)
        tell(*(network.notes if network else ()))
        vectors = {
            str(name): as_vectors(own, source=f"The embedding {name!r}") for name, own in embeddings.items()
        }
        return classify_nodes(table, vectors, network, settings, notes)


def classify_nodes(
    labels: pd.DataFrame,
    embeddings: Mapping[str, Vectors],
    network: Network | None,
    settings: ClassificationSettings,
    notes: list[str],
) -> Classification:
    """The result for inputs that have been read. `notes` is the list that collects what is told."""
    built = network if isinstance(network, BuiltNetwork) else None
    is_filtered = built and (len(built.items) > len(built.ids) or pd.notna(built.row_share))
    data = Dataset(
        nouns=built.nouns if built else GRAPH_NOUNS,
        labels=labels,
        network=network,
        catalogue=Catalogue(len(built.ids), len(built.items)) if built and is_filtered else Catalogue(0),
    )
    data.once(USE.steps.labelled_in_silence)  # so that a fault in the labels is not laid on an embedding
    outcome = run(USE, data, [Candidate(Key(name), own) for name, own in embeddings.items()], settings)
    return Classification(**outcome.tables, verdict=outcome.verdict, notes=notes, _outcome=outcome)
