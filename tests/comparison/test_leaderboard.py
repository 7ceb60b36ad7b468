"""Mean ranks across datasets, and the tests that tell models apart."""

import numpy as np
import pandas as pd
import pytest

from hopscope.comparison.decision import Standing, decide
from hopscope.comparison.leaderboard import datasets_needed, leaderboard
from hopscope.comparison.verdicts import decision_table
from hopscope.report.figures.ranks import tied_runs
from hopscope.report.leaderboard import rankings, standings_across, summary_sentences
from hopscope.report.markup import Strong


def standings(**values):
    """From each model's figure on each dataset. None stands for a dataset that the model did not run on."""
    rows = [
        {"dataset": f"d{number}", "model": model, "value": value}
        for model, own in values.items()
        for number, value in enumerate(own)
        if value is not None
    ]
    return decided(pd.DataFrame(rows).assign(caveat=""))


def decided(rows):
    """The rows as their datasets' decisions store them."""
    tables = []
    for dataset, own in rows.groupby("dataset"):
        entries = [Standing(row.model, row.value, 0, 1, caveat=row.caveat) for row in own.itertuples()]
        tables.append(decision_table(decide("merit", entries, lambda *pair: 0.01)).assign(dataset=dataset))
    return pd.concat(tables, ignore_index=True).assign(use="reading")


def ladder(datasets, *models):
    """Each model is behind the one before it on every dataset."""
    return {model: -step * np.linspace(1, 2, datasets) for step, model in enumerate(models)}


def board_of(rows):
    return leaderboard(rows).set_index("model")


def test_ranks_are_means_and_equal_figures_share_their_places():
    board = board_of(standings(a=[0.9, 0.5, 0.1], b=[0.8, 0.5, 0.3], c=[0.1, 0.2, 0.2]))
    assert board["mean_rank"].to_dict() == pytest.approx({"b": 4.5 / 3, "a": 5.5 / 3, "c": 8 / 3})
    assert board["wins"].to_dict() == {"b": 1, "a": 2, "c": 0}
    assert list(board.index) == ["b", "a", "c"]


def test_one_dataset_gives_no_leaderboard():
    assert leaderboard(standings(a=[0.9], b=[0.1])).empty
    assert leaderboard(standings(a=[0.9, np.nan], b=[0.1, np.nan])).empty


@pytest.mark.parametrize(("models", "needed"), [(2, 6), (3, 7), (5, 9)])
def test_a_clean_sweep_shows_on_just_as_many_datasets_as_are_said_to_be_needed(models, needed):
    assert datasets_needed(models) == needed
    few, enough = (leaderboard(standings(**ladder(n, *"abcde"[:models]))) for n in (needed - 1, needed))
    assert few["tied"].all()
    assert f"takes {needed} datasets" in summary_sentences(few)
    assert not enough["tied"].any()
    assert "significant" in summary_sentences(enough)


def test_models_that_take_turns_are_tied_and_a_weak_one_is_not():
    turns = np.linspace(0.01, 0.02, 10) * np.resize([1, -1], 10)
    board = board_of(standings(a=0.5 + turns, b=[0.5] * 10, weak=np.linspace(0.1, 0.2, 10)))
    assert board["tied_with"].to_dict() == {"a": ["b"], "b": ["a"], "weak": []}
    assert board["tied"].to_dict() == {"a": True, "b": True, "weak": False}
    assert "is tied with" in summary_sentences(board.reset_index())


def test_equal_models_are_rarely_told_apart():
    random = np.random.default_rng(0)
    trials = [
        leaderboard(standings(**dict(zip("abc", random.random((3, 12)), strict=True)))) for _ in range(20)
    ]
    assert sum((board["tied_with"].map(len) < 2).any() for board in trials) <= 2
    assert leaderboard(standings(a=[1] * 8, b=[1] * 8, c=[1] * 8))["tied"].all()


def test_a_model_that_ran_on_some_datasets_takes_its_place_there_and_does_not_lead():
    board = board_of(standings(**ladder(3, "a", "b"), lucky=[5, None, None], middling=[None, -0.5, -0.5]))
    assert board["mean_rank"].to_dict() == pytest.approx({"a": 4 / 3, "b": 3, "lucky": 1, "middling": 2})
    assert board["datasets"].to_dict() == {"a": 3, "b": 3, "lucky": 1, "middling": 2}
    assert list(board["complete"]) == [True, True, False, False]
    assert "lucky won 1 of 1" in summary_sentences(board.reset_index())
    assert "none is tested" in summary_sentences(leaderboard(standings(a=[1, None], b=[None, 1])))


def test_a_leak_or_a_missing_figure_ranks_last():
    rows = standings(leaky=[0.9, 0.9], fair=[0.2, 0.2], unscored=[np.nan, np.nan])
    board = board_of(decided(rows.assign(caveat=np.where(rows["model"] == "leaky", "has seen the test", ""))))
    assert board["mean_rank"].to_dict() == {"fair": 1, "leaky": 2, "unscored": 3}
    assert board["wins"].to_dict() == {"fair": 2, "leaky": 0, "unscored": 0}


def test_a_model_enters_with_its_best_distance():
    rows = pd.concat([standings(a=[0.1, 0.9], b=[0.5, 0.5]), standings(a=[0.9, 0.1])], ignore_index=True)
    assert board_of(decided(rows))["mean_rank"].to_dict() == {"a": 1, "b": 2}


def test_a_model_at_chance_still_ranks_by_its_figure():
    rows = standings(good=[0.9, 0.9], clueless=[0.2, 0.2], popularity=[0.1, 0.1])
    board = board_of(decided(rows.assign(caveat=np.where(rows["model"] == "clueless", "at chance", ""))))
    assert board["mean_rank"].to_dict() == {"good": 1, "clueless": 2, "popularity": 3}


def test_baskets_and_graphs_are_ranked_apart_with_all_that_ran_on_them():
    rows = standings(als=[0.4, 0.5, None], ease=[0.3, 0.4, None], prone=[0.2, 0.2, 0.3], popularity=[0.1] * 3)
    board = leaderboard(rows, graphs=["d2"]).set_index("model")
    assert board["mean_rank"].to_dict() == {"als": 1, "ease": 2, "prone": 3, "popularity": 4}
    assert list(board.loc["als", ["kind", "wins", "members"]]) == ["baskets", 2, ["d0", "d1"]]
    both = leaderboard(standings(a=[1, 1, 0, 0], b=[0, 0, 1, 1]), graphs=["d2", "d3"])
    assert both.query("mean_rank == 1")[["kind", "model"]].to_numpy().tolist() == [
        ["baskets", "a"],
        ["graphs", "b"],
    ]
    assert [stem for _, stem, _ in rankings(both, {"reading": ""})] == [
        "ranks-reading-baskets",
        "ranks-reading-graphs",
    ]


def test_wins_and_bold_cells_are_the_verdicts_picks():
    random = np.random.default_rng(0)
    for _ in range(10):
        rows = standings(**dict(zip("abcd", random.random((4, 3)), strict=True)))
        rows = decided(rows.assign(caveat=random.choice(["", "", "aside"], len(rows))))
        picks = rows[rows["lead"] == "best"]
        assert board_of(rows).query("wins > 0")["wins"].to_dict() == picks["model"].value_counts().to_dict()
        models, *datasets = standings_across(rows, "").columns
        bold = [
            (one.heading, model)
            for one in datasets
            for model, cell in zip(models.cells, one.cells, strict=True)
            if isinstance(cell, Strong)
        ]
        assert bold == list(zip(picks["dataset"], picks["model"], strict=True))


def test_a_bar_never_joins_two_models_that_differ():
    assert tied_runs("abcde", ["bc", "acd", "abd", "bc", ""]) == [(0, 2), (1, 3)]
    assert tied_runs("abc", ["c", "", "a"]) == []
