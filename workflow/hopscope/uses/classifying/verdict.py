"""The decision on classifying, and its words."""

from collections.abc import Iterator, Sequence

import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing, decide
from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.measures.classification.splits import SPLITS
from hopscope.report.advice import verdict_on
from hopscope.uses.classifying import USE

_MEASURE_NAMES = {"micro_f1": "Micro-F1", "roc_auc": "ROC-AUC"}
FEWEST_NODES = 50  # with fewer, a failure to beat guessing says nothing of the vectors
_UNEVEN_COVERAGE = 0.05
_MEANINGS = {
    "majority": "always guesses the commonest labels",
    "degree": "predicts from each {item}'s number of neighbours",
    "propagation": "passes the known labels along the edges",
}
_SENTENCES = {
    "few_nodes": "Label more {item}s: {nodes} are too few to tell whether any embedding helps.".format,
    "at_chance": "Use none of these embeddings to predict the labels: none clearly beats guessing. "
    "{measure} is {value:.3f} for {model} and {guess:.3f} for guessing.".format,
    "left_out": "Only the {nodes:,} labelled {item}s that have a vector in every embedding were compared. "
    "The other {others:,} lack one in {models}.".format,
    "random_splits": "A logistic regression learned from {share:.0%} of {nodes:,} {item}s, in {splits} "
    "random splits. Vectors that were trained on these labels need their own `split`.".format,
    "fixed_split": "A logistic regression learned from the fixed split's {known:,} training {item}s, and was "
    "tested on its {tested:,} test {item}s.".format,
    "label_counts": "For F1, each {item} was given as many labels as it has.".format,
    "rare_class": "ROC-AUC decides, as the classes are imbalanced: guessing gets {guess:.0%} right.".format,
}


def decision_on(
    table: pd.DataFrame, differences: pd.DataFrame, nouns: Nouns, fixed: Reason | None
) -> Decision:
    """The decision on the tables of a `Protocol`. `fixed` describes the fixed split, if there is one."""
    measure, pairs = differences["measure"].iloc[0], differences.set_index(["model", "other"])
    standings = [
        Standing(
            row["model"],
            row[measure],
            row[f"{measure}_low"],
            row[f"{measure}_high"],
            baseline=row["baseline"],
            caveat=""
            if row["above_chance"] or row["model"] == "majority"
            else "not clearly better than guessing",
            meaning=_MEANINGS[row["model"]].format(item=nouns.item) if row["baseline"] else "",
            point=row["point"],
            row=place,
        )
        for place, row in table.iterrows()
    ]

    def margin(one: Standing, other: Standing) -> float:
        return pairs["margin"][one.model, other.model]

    def simplest(level: Sequence[Standing]) -> Standing:
        """Vectors that do no better than the degree may know nothing else."""
        return next((one for one in level if one.baseline and one.model == "degree"), level[0])

    return decide(
        _MEASURE_NAMES[measure], standings, margin, _reasons(table, measure, nouns, fixed), simplest
    )


def verdict_of(decision: Decision, nouns: Nouns, *, has_graph: bool) -> Verdict:
    if "at_chance" in decision.codes:
        next_step = "If you expected a gain, check that the vectors and the labels use the same ids."
    elif decision.pick is None:
        next_step = ""
    elif not has_graph:
        next_step = "To see whether the edges alone do as well, run `hopscope classify … --graph FILE`."
    elif decision.pick.baseline:
        next_step = "To try another embedding, train it with `hopscope embed`."
    else:
        next_step = f"Fit a logistic regression to the centred unit vectors of {decision.pick.model}."
    return verdict_on(USE.name, decision, f"to predict the {nouns.item}s' labels", _SENTENCES, next_step)


def _reasons(table: pd.DataFrame, measure: str, nouns: Nouns, fixed: Reason | None) -> Iterator[Reason]:
    embeddings, majority = table[~table["baseline"]], table[table["model"] == "majority"].iloc[0]
    best = embeddings.iloc[0]
    facts = {"item": nouns.item, "nodes": best["nodes"]}
    if not table["above_chance"].any():
        figures = {"model": best["model"], "measure": _MEASURE_NAMES[measure], "value": best[measure]}
        code = "few_nodes" if best["nodes"] < FEWEST_NODES else "at_chance"
        yield Reason(code, "blocks", facts | figures | {"guess": majority[measure]})
    if others := best["left_out"]:
        shares = embeddings["with_vector"]
        lacking = {"others": others, "models": with_and(embeddings["model"][shares < 1], "or")}
        # The pick may be no use if it covers few nodes, or fewer than a rival.
        matters = shares.min() < 0.5 or shares.max() - shares.min() > _UNEVEN_COVERAGE
        yield Reason("left_out", "voids" if matters else "limits", facts | lacking)
    if measure == "roc_auc":
        yield Reason("rare_class", "limits", {"guess": majority["micro_f1"]})
    yield fixed or Reason("random_splits", "limits", facts | {"share": best["share"], "splits": SPLITS})
    yield Reason("label_counts", "limits", facts)
