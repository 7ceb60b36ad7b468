from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest

from hopscope.report.figures.style import figure_bytes, save_figure
from hopscope.report.figures.theorem import theorem_figure
from hopscope.report.names import distinct_labels, fitted
from hopscope.report.tables import searched
from hopscope.uses.reading.attraction_figure import attraction_figure
from hopscope.uses.reading.grid_figure import MOST_POINTS, grid_figure
from tests.report.examples import HOSTILE, LONG_NAMES, ranked, run

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def texts(figure):
    return [text.text for text in ElementTree.fromstring(figure_bytes(figure, "svg")).findall(".//{*}text")]


def attraction_of(samples, **changes):
    parts = [
        pd.DataFrame({"model": "$x_1$ 東京", "order": "S", "class": name, "attraction": values})
        for name, values in samples.items()
    ]
    return attraction_figure(
        pd.concat(parts), ranked(run("$x_1$ 東京", [0.7, np.nan, np.nan], **changes)).summary
    )


def test_each_class_is_drawn_at_its_place_with_its_median():
    figure = attraction_of({"W0": np.linspace(-1, 1, 101), "W2": [2.0] * 50, "W4": [3.0, 4.0]}, sampled=True)
    marks = [line.get_xydata() for line in figure.axes[0].lines if line.get_marker() == "o"]
    np.testing.assert_allclose(np.concatenate(marks), [[0, 0], [2, 2], [3.92, 3], [4.08, 4]], atol=0.01)
    assert {
        "$x_1$ 東京",
        "I = 0.70*",
        "no I",
        "Attraction in toy, cosine distance, 2,000 sampled targets",
    } <= set(texts(figure))


def test_many_targets_do_not_grow_the_file():
    values = np.random.default_rng(0).normal(size=60_000)
    few, many = (len(figure_bytes(attraction_of({"W1": part}), "svg")) for part in (values[:100], values))
    assert many < 1.2 * few


def test_files_are_the_same_bytes_whatever_the_users_style_and_the_date(tmp_path, monkeypatch):
    def saved(name, date):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", date)
        paths = [tmp_path / f"{name}.{form}" for form in ("svg", "pdf", "png")]
        save_figure(attraction_of({"W1": np.arange(20.0)}), map(str, paths))
        return [path.read_bytes() for path in paths]

    svg, pdf, png = saved("first", "0")
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        assert saved("second", "1000000") == [svg, pdf, png]
        assert matplotlib.rcParams["axes.facecolor"] == "black"
    assert png.startswith(b"\x89PNG")
    assert pdf.startswith(b"%PDF")


def test_the_grid_shows_every_point_as_text_and_the_selected_one_in_bold():
    figure = grid_figure(
        searched(ranked(*(run("m", 0.3 + n / 20, point=p) for n, p in enumerate(HOSTILE))).grid)
    )
    assert [text for text in texts(figure) if text in HOSTILE] == HOSTILE[::-1]
    in_bold = [text.get_text() for text in figure.axes[0].texts if text.get_fontweight() == "bold"]
    assert in_bold == ["m, cosine", HOSTILE[-1]]


def test_a_huge_grid_says_that_it_is_cut():
    grid = ranked(*(run("m", 0.3 + n / 1000, point=f"w={n}") for n in range(MOST_POINTS + 1))).grid
    names = [text.get_text() for text in grid_figure(searched(grid)).axes[0].texts]
    assert names[:2] == [f"m, cosine (best {MOST_POINTS} of {MOST_POINTS + 1})", f"w={MOST_POINTS}"]
    assert "w=0" not in names


def test_the_theorem_figure_gives_the_correlation_and_plain_axis_labels():
    convergence = pd.DataFrame(
        {"graph": ["undirected"] * 2 + ["directed"] * 2, "steps": [1e3, 1e5] * 2, "error": [0.3, 0.03] * 2}
    )
    agreement = pd.DataFrame({"predicted": [1, 2, 3], "trained": [1, 3, 2]})
    found = texts(theorem_figure(convergence, agreement, "toy"))
    assert {"3 pairs, r = 0.50", "directed graph", "10,000", "0.1"} <= set(found)
    assert not any("$" in text for text in found)


def test_a_long_name_keeps_both_ends():
    assert fitted("embedding_of_2024_final", 12) == "embed…_final"
    assert fitted("p=1, q=4, window=10", 10, lines=2) == "p=1, q=4,\nwindow=10"


@pytest.mark.parametrize("room", [(12, 1), (22, 1), (13, 3)])
def test_long_names_stay_distinct(room):
    names = ["x" * 40 + one + "y" * 40 + two + "z" * 40 for one in "ab" for two in "ab"] + LONG_NAMES
    labels = distinct_labels([*names, "svd"], *room)
    assert len(set(labels.values())) == 7
    assert labels["svd"] == "svd"
    assert all(len(line) <= room[0] for label in labels.values() for line in label.splitlines())


def test_figures_tell_long_names_apart():
    ranking = ranked(*(run(name, 0.5 + n / 10, point=f"w={n}") for name in LONG_NAMES for n in range(2)))
    attraction = pd.DataFrame({"model": LONG_NAMES, "order": "S", "class": "W1", "attraction": 1.0})
    for figure in (grid_figure(searched(ranking.grid)), attraction_figure(attraction, ranking.summary)):
        assert all(any(part in text for text in texts(figure)) for part in ("gue_a_", "gue_b_"))
