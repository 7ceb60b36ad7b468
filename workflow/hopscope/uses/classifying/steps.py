"""The steps of classifying. In Python and the command, the dataset's `unfiltered` network may be None."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Reason
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, listed, whole_numbers
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import listening, tell
from hopscope.core.progress import progress
from hopscope.data.labels import require_a_row_each
from hopscope.io.vectors.items import match_items
from hopscope.measures.classification.figures import suitable_measure
from hopscope.measures.classification.labelled import Labelled, labelled_nodes
from hopscope.measures.classification.scorers import baseline_scorers, features_of
from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.measures.classification.splits import splits_of
from hopscope.uses.classifying.comparison import Protocol
from hopscope.uses.classifying.sections import sections
from hopscope.uses.classifying.verdict import decision_on, verdict_of
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts

__all__ = ["compare", "measure", "sections"]


def measure(data: Dataset, candidate: Candidate, settings: ClassificationSettings) -> Parts:
    """The vectors of the labelled nodes, with a row of NaN where there is none."""
    if candidate.items.ids is None:
        require_a_row_each(data.labels, len(candidate.items.values), "vectors")
    vectors = match_items(pd.Index(data.once(labelled_in_silence).ids, dtype=object), candidate.items)
    return {"vectors": pd.DataFrame(vectors).rename(columns=str)}


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: ClassificationSettings
) -> Outcome:
    """Classify the nodes that every embedding has a vector for."""
    if data.unfiltered is not None:
        require_a_row_each(
            data.labels, data.unfiltered.matrix_rows or _node_count(data), "nodes in the graph"
        )
    has_vector = {key: parts["vectors"]["0"].notna().to_numpy() for key, parts in measured.items()}
    shared = np.all(list(has_vector.values()), axis=0)
    coverage = {key.model: own.mean() for key, own in has_vector.items()}
    labelled = _shared_nodes(data, shared, coverage)
    protocol = Protocol(labelled, splits_of(labelled, settings.share), suitable_measure(labelled.truth))
    baselines = baseline_scorers(labelled, data.unfiltered)
    for model in coverage.keys() & baselines:
        raise InputError(f"{model!r} is the name of a baseline. Give the embedding or its file another name.")

    models = defaultdict[str, dict[str, list[Callable[[], np.ndarray]]]](dict)
    for key, parts in measured.items():
        models[key.model].setdefault(key.point, []).append(partial(_features, parts, shared))
    entries = [protocol.embedding(*model) for model in progress(models.items(), "Classifying")]
    entries += [protocol.baseline(*baseline) for baseline in progress(baselines.items(), "Baselines")]
    differences = protocol.differences(entries)
    table = protocol.table(entries, differences)

    (nodes, labels), (known, tested) = labelled.truth.shape, map(len, protocol.splits[0])
    fixed = None
    if labelled.parts is not None:
        fixed = Reason("fixed_split", "limits", {"item": data.nouns.item, "known": known, "tested": tested})
    table.insert(3, "share", known / nodes if fixed else settings.share)
    table = table.assign(
        with_vector=table["model"].map(coverage), nodes=nodes, left_out=sum(~shared), labels=labels
    )
    decision = decision_on(table, differences, data.nouns, fixed)
    leads = table.index.map(decision.leads())
    tables = {"table": table.assign(best=leads == "best", tied=leads == "tied"), "differences": differences}
    return Outcome(tables, verdict_of(decision, data.nouns, has_graph=data.unfiltered is not None))


def labelled_in_silence(data: Dataset) -> Labelled:
    with listening(lambda note: None):
        return labelled_nodes(data.labels)


def _node_count(data: Dataset) -> int:
    """How many nodes a graph has, with the numbered ones that an edge list lacks for having no edge."""
    numbers = whole_numbers(data.unfiltered.ids)
    return len(data.unfiltered.ids) if numbers is None else numbers.max() + ("0" in data.labels["id"].array)


def _features(parts: Parts, shared: np.ndarray) -> np.ndarray:
    return features_of(parts["vectors"].to_numpy()[shared])


def _shared_nodes(data: Dataset, shared: np.ndarray, coverage: Mapping[str, float]) -> Labelled:
    ids = data.once(labelled_in_silence).ids[shared]
    try:
        labelled = labelled_nodes(data.labels[are_among(data.labels["id"], ids)])
    except InputError as error:
        narrowest = min(coverage, key=lambda model: coverage[model])
        raise InputError(
            f"Only {len(ids):,} labelled {data.nouns.item}s have a vector in every embedding. Leave out "
            f"{narrowest}, which covers {coverage[narrowest]:.0%} of them.\n{error}"
        ) from None
    if data.unfiltered is not None and len(outside := ids[~are_among(ids, data.unfiltered.ids)]):
        spelling = near_miss(outside, data.unfiltered.ids, ("in the labels", "in the graph"))
        if len(ids) - len(outside) < 2:
            raise InputError(
                f"The labels do not meet the graph's ids.\nLabelled ids: {listed(ids)}\n"
                f"Nodes: {listed(data.unfiltered.ids)}\n"
                + (spelling.strip() or "Check that the two belong together, and the labels' column of ids.")
            )
        tell(
            f"The graph has no edge for {len(outside):,} of the {len(ids):,} labelled {data.nouns.item}s, "
            f"whose labels the baselines can only guess.{spelling}"
        )
    return labelled
