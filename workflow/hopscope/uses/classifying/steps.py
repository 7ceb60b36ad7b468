"""The steps of classifying. In Python and the command, the dataset's `network` may be None."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, listed
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import listening, tell
from hopscope.io.vectors.items import match_items
from hopscope.measures.classification.labelled import Labelled, Scores, labelled_nodes
from hopscope.measures.classification.scorers import classify_baselines, classify_vectors
from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.report.sections import Section
from hopscope.uses.classifying import BASELINES, USE
from hopscope.uses.classifying.comparison import Entry, compare_classifiers
from hopscope.uses.classifying.sections import classification_table
from hopscope.uses.classifying.verdict import judge, standings
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts


def prepare(data: Dataset, settings: ClassificationSettings) -> Parts:
    """Each baseline's F1 in each split. This step alone tells the notes on the labels."""
    return {"baselines": classify_baselines(labelled_of(data), data.network, settings.share)}


def measure(data: Dataset, candidate: Candidate, settings: ClassificationSettings) -> Parts:
    """One embedding's F1 in each split, and each node's part in that."""
    model = candidate.key.model
    if model in (BASELINES if data.network else BASELINES[:1]):
        raise InputError(f"{model!r} is the name of a baseline. Give the embedding or its file another name.")
    labelled = data.once(labelled_in_silence)
    vectors = match_items(pd.Index(labelled.ids, dtype=object), candidate.items)
    return classify_vectors(labelled, vectors, settings.share, model)._asdict()


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: ClassificationSettings
) -> Outcome:
    seeds = defaultdict[tuple[str, str], list[Scores]](list)
    for key, parts in measured.items():
        seeds[key.model, key.point].append(Scores(**parts))
    entries = [Entry(model, own, point=point) for (model, point), own in seeds.items()] + [
        Entry(str(name), [Scores(splits, pd.DataFrame())], baseline=True)
        for name, splits in prepared["baselines"].groupby("model")
    ]
    table, differences = compare_classifiers(data.once(labelled_in_silence), entries, settings.share)
    verdict = judge(table, differences, data.nouns)
    table = table.assign(best=table["model"] == verdict.model, tied=table["model"].isin(verdict.tied))
    return Outcome({"table": table, "differences": differences}, verdict, standings(table, data.nouns))


def sections(outcome: Outcome) -> list[Section]:
    return [Section(USE.title, [classification_table(outcome.tables["table"], outcome.nouns)])]


def labelled_of(data: Dataset) -> Labelled:
    """The nodes to classify. An item that the filters kept out of a network is not one of them."""
    labels, network, items = data.labels.dropna(subset="group"), data.network, f"{data.nouns.item}s"
    if network is None or labels.empty:
        return labelled_nodes(labels)
    inside = are_among(labels["id"], network.ids)
    spelling = near_miss(labels["id"][~inside], network.ids, ("in the labels", "in the graph"))
    if inside.sum() < min(2, len(labels)):
        raise InputError(
            f"The labels do not meet the graph's ids.\nLabelled ids: {listed(labels['id'])}\n"
            f"Nodes: {listed(network.ids)}\n"
            + (spelling.strip() or "Check that the two belong together, and the labels' column of ids.")
        )
    if inside.all():
        return labelled_nodes(labels)
    outside = f"{(~inside).sum():,} of the {len(labels):,} labelled {items}"
    if pd.isna(data.catalogue.items):
        tell(f"The graph has no edge for {outside}: {listed(labels['id'][~inside])}.{spelling}")
        return labelled_nodes(labels)
    tell(f"The network lacks {outside}, so only the other {inside.sum():,} were classified.{spelling}")
    return labelled_nodes(labels[inside])


def labelled_in_silence(data: Dataset) -> Labelled:
    with listening(lambda note: None):
        return labelled_of(data)
