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
    assert sections(html) == ["answer", *uses, "the-data", "changes", "glossary", "provenance"]
    assert set(uses) <= set(re.findall(r'href="#([\w-]+)"', html))
    answer = html[: html.index("<nav")]
    assert re.findall(r'"use">(.*)<', answer) == ["Reading distances", "Recommending", "Measuring diversity"]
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
    assert html.index("<summary>other") < html.index("Dropped 3 rows.") < html.index("<nav")
    assert html.count("Every setting that was tried") == 1
    assert "<strong>w=0.6</strong>" in html


def test_an_orders_card_names_all_that_lead_it():
    found = order_cards(ranked(run("a", [0.7, 0.6, 0.5]), run("b", [0.4, 0.602, 0.6])).summary)
    assert [card.pick for card in found] == ["a", "b and a, tied", "b"]
    assert [[bar.leads for bar in card.bars] for card in found] == [
        [True, False],
        [True, True],
        [True, False],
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
    assert "30 of 80 nodes" in answer
    assert answer.partition("Notes on the input")[2].count("<li>") == printed.err.count("note: ") > 1
    assert all(
        f"{line}\n" in provenance for line in ("weight: none", "allow_missing: true", "bootstrap: 200")
    )
    assert f'<pre class="command">hopscope {words}</pre>' in provenance
    assert re.search(r"wrote this page at \d{4}-\d\d-\d\d \d\d:\d\d UTC", provenance)
    assert all(f"<dt>{file}<" in provenance for file in ("g.csv", "v.npy", "ids.txt", "names.csv"))
    assert printed.out.startswith("Use v ")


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
        (nx.star_graph(8), "No score in H"),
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
    baskets = {1: ["tea", "jam"], 2: ["tea", "jam", "ale"], 3: ["ale", "pie"], 4: ["ale", "pie"]}
    vectors = dict(zip(["tea", "jam", "ale", "pie"], np.eye(4) + np.arange(4), strict=True))
    result = hopscope.score(baskets, vectors, baskets=True, degree_filter=False)
    settings = yaml.safe_load(result._door.made_from().config)
    assert (settings["min_count"], settings["degree_filter"]) == (2, False)
