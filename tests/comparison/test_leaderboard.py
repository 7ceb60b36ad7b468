"""Mean ranks across datasets, and the tests that tell models apart."""

import re

import numpy as np
import pandas as pd
import pytest

from hopscope.comparison.leaderboard import datasets_needed, leaderboard
from hopscope.report.figures.ranks import tied_runs
from hopscope.report.leaderboard import summary_sentences


def standings(**values):
    """From each model's figure on each dataset. None stands for a dataset that the model did not run on."""
    rows = [
        {"dataset": f"d{number}", "model": model, "value": value}
        for model, own in values.items()
        for number, value in enumerate(own)
        if value is not None
    ]
    return pd.DataFrame(rows).assign(use="reading", baseline=False, caveat="")


def ladder(datasets, *models):
    """Each model is behind the one before it on every dataset."""
    return {model: -step * np.linspace(1, 2, datasets) for step, model in enumerate(models)}


def board_of(rows):
    return leaderboard(rows).set_index("model")


def test_ranks_are_means_and_equal_figures_share_their_places():
    board = board_of(standings(a=[0.9, 0.5, 0.1], b=[0.8, 0.5, 0.3], c=[0.1, 0.2, 0.2]))
    assert board["mean_rank"].to_dict() == pytest.approx({"b": 4.5 / 3, "a": 5.5 / 3, "c": 8 / 3})
    assert board["wins"].to_dict() == {"b": 2, "a": 2, "c": 0}
    assert list(board.index) == ["b", "a", "c"]


def test_one_dataset_gives_no_leaderboard():
    assert leaderboard(standings(a=[0.9], b=[0.1])).empty
    assert leaderboard(standings(a=[0.9, np.nan], b=[0.1, np.nan])).empty


@pytest.mark.parametrize(("models", "needed"), [(2, 6), (3, 7), (5, 9)])
def test_a_clean_sweep_shows_on_just_as_many_datasets_as_are_said_to_be_needed(models, needed):
    assert datasets_needed(models) == needed
    few, enough = (leaderboard(standings(**ladder(n, *"abcde"[:models]))) for n in (needed - 1, needed))
    assert few["tied"].all()
    assert f"too few for any difference to show, since telling {models} models apart" in summary_sentences(
        few
    )
    assert not enough["tied"].any()
    assert "The tests tell a from every other model." in summary_sentences(enough)


def test_models_that_take_turns_are_tied_and_a_weak_one_is_not():
    turns = np.linspace(0.01, 0.02, 10) * np.resize([1, -1], 10)
    board = board_of(standings(a=0.5 + turns, b=[0.5] * 10, weak=np.linspace(0.1, 0.2, 10)))
    assert board["tied_with"].to_dict() == {"a": ["b"], "b": ["a"], "weak": []}
    assert board["tied"].to_dict() == {"a": True, "b": True, "weak": False}
    assert re.search(r"The tests tell . from weak, but not from .\.", summary_sentences(board.reset_index()))


def test_equal_models_are_rarely_told_apart():
    random = np.random.default_rng(0)
    trials = [
        leaderboard(standings(**dict(zip("abc", random.random((3, 12)), strict=True)))) for _ in range(20)
    ]
    assert sum((board["tied_with"].map(len) < 2).any() for board in trials) <= 2
    assert leaderboard(standings(a=[1] * 8, b=[1] * 8, c=[1] * 8))["tied"].all()


def test_a_model_that_ran_on_some_datasets_changes_no_rank_and_does_not_lead():
    board = board_of(standings(**ladder(3, "a", "b"), lucky=[5, None, None], middling=[None, -0.5, -0.5]))
    assert board["mean_rank"].to_dict() == {"a": 1, "b": 2, "lucky": 1, "middling": 2}
    assert board["datasets"].to_dict() == {"a": 3, "b": 3, "lucky": 1, "middling": 2}
    assert list(board["complete"]) == [True, True, False, False]
    assert "lucky won 1 of 1" in summary_sentences(board.reset_index())
    assert "No model can be ranked" in summary_sentences(leaderboard(standings(a=[1, None], b=[None, 1])))


def test_a_leak_or_a_missing_figure_ranks_last():
    rows = standings(leaky=[0.9, 0.9], fair=[0.2, 0.2], unscored=[np.nan, np.nan])
    board = board_of(rows.assign(caveat=np.where(rows["model"] == "leaky", "has seen the test", "")))
    assert board["mean_rank"].to_dict() == {"fair": 1, "leaky": 2, "unscored": 3}
    assert board["wins"].to_dict() == {"fair": 2, "leaky": 0, "unscored": 0}


def test_a_model_enters_with_its_best_distance():
    rows = pd.concat([standings(a=[0.1, 0.9], b=[0.5, 0.5]), standings(a=[0.9, 0.1])], ignore_index=True)
    assert board_of(rows)["mean_rank"].to_dict() == {"a": 1, "b": 2}


def test_a_bar_never_joins_two_models_that_differ():
    assert tied_runs("abcde", ["bc", "acd", "abd", "bc", ""]) == [(0, 2), (1, 3)]
    assert tied_runs("abc", ["c", "", "a"]) == []
