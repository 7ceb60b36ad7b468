import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml

import hopscope
from hopscope.cli.main import main
from hopscope.cli.parser import build_parser
from hopscope.cli.reports import command_provenance
from hopscope.io.provenance import Provenance
from hopscope.uses.page import render_report
from hopscope.uses.reading.embedding_tables import placement_tables
from hopscope.uses.reading.orders import order_cards
from hopscope.uses.reading.sections import rows_of
from tests.graphs import ring_world
from tests.report.examples import ranked, run


def sections(html):
    return re.findall(r'<section id="([\w-]+)"', html)


def test_the_page_opens_with_a_verdict_per_use_and_links_to_each_section(html):
    uses = ["reading-distances", "the-map", "try-a-distance", "recommending", "measuring-diversity"]
    assert sections(html) == ["answer", *uses, "the-data", "changes", "provenance"]
    assert re.findall(r'href="#([\w-]+)"', html) == sections(html)[1:]
    answer = html[: html.index("<nav")]
    assert re.findall(r'"use">(.*)<', answer) == ["Reading distances", "Recommending", "Measuring diversity"]
    assert answer.count("What it covers:") >= 2
    assert "Set <code>&lt;key&gt;</code>." in answer
    assert "Which distance suits which model" in html
    assert len(html.encode()) < 1_000_000


def test_each_dataset_has_its_own_verdicts_notes_and_grid(reading):
    one = {
        name: rows_of(table, **dict.fromkeys({"distance"} & set(table), "cosine"))
        for name, table in reading.tables.items()
    }
    grid = ranked(*(run("m", score, point=f"w={score}") for score in (0.5, 0.6))).grid
    other = replace(reading, tables=one | {"grid": grid}, dataset="other", notes=("Dropped 3 rows.",))
    both = {"graph": {"reading": replace(reading, tables=one)}, "other": {"reading": other}}
    html = render_report(both, Provenance("", {}, {}))
    assert len(set(sections(html))) == len(sections(html))
    assert html.count("<article") == html.count('class="decoder"') == 2
    assert html.index("<h2>other") < html.index("Dropped 3 rows.") < html.index("<nav")
    assert html.count("Every setting that was tried") == 1
    assert "<strong>w=0.6</strong>" in html


def cards(*runs):
    ranking = ranked(*runs)
    return order_cards(ranking.summary, ranking.scores, ranking.verdicts.iloc[0]), ranking.verdicts.iloc[0]


def test_a_card_is_titled_by_its_top_bar_and_the_headline_names_each_difference():
    found, verdict = cards(run("a", [0.7, 0.6, 0.5]), run("b", [0.4, 0.602, 0.6], distance="euclidean"))
    assert [card.pick for card in found] == ["a, cosine", "b, euclidean", "b, euclidean"]
    assert [card.bars[0].name for card in found] == ["a (cosine)", "b (euclidean)", "b (euclidean)"]
    assert "Here the data cannot tell b (euclidean) from a (cosine)." in found[1].reasons
    assert verdict["answer"].endswith("related. For higher-order ties alone, b (euclidean) is better.")
    _, tie = cards(run("a", [0.7, 0.6, 0.5]), run("a", [0.6, 0.6, 0.599], distance="euclidean"))
    assert tie["answer"].endswith(
        "Over all kinds of tie, the data cannot tell a (cosine) from a (euclidean). For direct links alone, "
        "a (cosine) is better than a (euclidean). For higher-order ties alone, a (euclidean) is better."
    )
    untested, _ = cards(run("a", 0.7, resamples=0), run("b", 0.4, resamples=0))
    assert {card.pick for card in untested} == {"Cannot tell"}


def test_a_card_names_a_grid_point_that_is_clearly_better_in_its_order():
    def point(name, scores, **changes):
        rows = run("svd", scores, point=name, **changes)
        return [row | {"I_low": row["I"] - 0.01, "I_high": row["I"] + 0.01} for row in rows]

    found, _ = cards(
        point("d=128", [0.75, 0.77, 0.636]),
        point("d=32", [0.6, 0.6, 0.696]),
        point("d=64", [0.755, 0.5, 0.4]),
        point("d=2", [0.3, 0.8, 0.3], monotonicity=-1),
    )
    assert [card.reasons[1:] for card in found] == [
        [],
        [],
        ["For this kind of tie alone, svd at d=32 is better: the score I is 0.696 against 0.636."],
    ]


@pytest.mark.filterwarnings("ignore:Reversed")
def test_equal_vectors_are_at_no_negative_distance(tmp_path):
    graph, vectors = ring_world()
    hopscope.score(graph, np.repeat(vectors[::4], 4, axis=0)).save_report(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert min(map(float, re.findall(r'"(?:from|to)": ([^,}]+)', html))) == 0


def test_a_commands_report_says_what_was_left_out_and_how_the_files_were_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    graph, vectors = ring_world()
    first, second = np.nonzero(np.triu(graph))
    edges = pd.DataFrame({"source": first, "target": second, "weight": graph[first, second]})
    pd.concat([edges, edges[:1]]).to_csv("g.csv", index=False)
    np.save("v.npy", vectors[:50])
    Path("ids.txt").write_text("\n".join(map(str, range(50))))
    Path("names.csv").write_text("id,name\n0,zero\n")
    words = "score g.csv v.npy --ids ids.txt --labels names.csv --allow-missing --weight none --report r.html"
    assert main(words.split()) == 0
    printed, html = capsys.readouterr(), Path("r.html").read_text(encoding="utf-8")
    answer, provenance = html[: html.index("<nav")], html[html.index('id="provenance"') :]
    assert "30 of 80 nodes have no vector" in answer
    assert answer.partition("Notes on the input")[2].count("<li>") == printed.err.count("note: ") > 1
    assert all(
        f"\n{line}\n" in provenance for line in ("weight: none", "allow_missing: true", "bootstrap: 200")
    )
    assert f'<pre class="command">hopscope {words}</pre>' in provenance
    assert re.search(r"wrote this page at \d{4}-\d\d-\d\d \d\d:\d\d UTC", provenance)
    assert all(f"<dt>{file}<" in provenance for file in ("g.csv", "v.npy", "ids.txt", "names.csv"))
    assert printed.out.startswith("Reading distances\n  Use v with cosine distance")


def test_the_worst_nodes_come_first_with_their_names_and_groups(study):
    nodes = study.nodes[:3].assign(
        id=["1", "2", "3"],
        name=["One", "2", "Three"],
        group=["rock", None, "pop"],
        degree=[5, 6, 7],
        placement=[0.9, -0.25, np.nan],
    )
    (worst,) = placement_tables(nodes, study.node_summary[:0])
    assert worst.title == "The 2 worst-placed of 2 nodes"
    assert [row[:5] for row in worst.rows] == [
        ("2", "", "–", "6", "-0.25"),
        ("One", "1", "rock", "5", "0.90"),
    ]


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (nx.star_graph(8), "No score I in higher-order ties (H)"),
        (nx.complete_graph(5), "nothing could be scored"),
    ],
    ids=["star", "complete"],
)
@pytest.mark.filterwarnings("ignore:Reversed")
def test_a_bare_score_with_missing_orders_still_gets_a_report(graph, words, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(graph), 3))
    hopscope.score(graph, vectors, permutations=0, bootstrap=0).save_report(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert words in html
    assert not re.search(r"[ >(]nan\b", html, re.IGNORECASE)


def test_provenance_has_the_filters_that_no_flag_set():
    arguments = build_parser().parse_args(["score", "--baskets", "b.csv", "v.npy", "--no-degree-filter"])
    settings = yaml.safe_load(command_provenance(arguments, []).config)
    assert (settings["min_count"], settings["degree_filter"]) == (2, False)
