import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from hopscope.data.funnel import Funnel
from hopscope.report.markup import (
    Column,
    Strong,
    Symbol,
    Table,
    as_latex,
    as_markdown,
    as_terminal,
    escape_latex,
    escape_markdown,
)
from hopscope.report.tables import funnel_table, grid_table, network_table, spreadsheet_csv
from hopscope.uses.reading.score_tables import brief, detail, overview
from tests.report.examples import LONG_NAMES, ranked, run


def headings(table):
    return [str(column.heading) for column in table.columns]


def bold(table):
    return [cell for row in table.rows for cell in row if isinstance(cell, Strong)]


def test_table_2_has_the_papers_marks_and_explains_only_those_that_appear():
    ranking = ranked(run("a", [0.7, 0.4, np.nan]), run("b", [0.699, 0.6, np.nan], significant=False))
    table = overview(ranking.summary)
    assert headings(table) == ["Model", "I_S", "I_P", "I_H", "Merit", "Result"]
    assert table.rows == [
        ("b", "0.699 ±0.10", "0.600 ±0.10", "–", "0.711", "best"),
        ("a", "0.700 ±0.10*", "0.400 ±0.10*", "–", "0.553", ""),
    ]
    assert bold(table) == ["0.711"]
    assert [note[0] for note in table.notes if not note[0].isalpha()] == ["±", "*"]
    table = overview(ranked(run("c", 0.8, monotonicity=-1, I_std=0)).summary)
    assert table.rows == [("c", *["0.800!"] * 3, "0.000", "reversed")]
    assert [note[0] for note in table.notes if not note[0].isalpha()] == ["!"]


def test_the_detail_has_the_mean_and_spread_over_seeds():
    summary = ranked(run("a", 0.6), run("a", 0.7, seed=1)).summary.assign(I_low=0.641, I_high=0.659)
    table = detail(summary)
    assert dict(zip(headings(table), table.rows[0], strict=True)) == {
        "Order": "S",
        "I": "0.650",
        "95% interval": "0.641–0.659",
        "Seed SD": "0.071",
        "Chance": "0.20",
        "Adj.": "0.71",
        "Mono.": "0.90",
        "Nodes": "1.00",
        "Placement": "0.64",
        "MAP": "0.50",
        "Merit": "0.71",
        "Merit from": "I",
    }
    assert bold(table) == []


def test_the_terminal_has_the_leading_embeddings_in_its_width():
    names = [*LONG_NAMES, *"abcd"]
    runs = [run(name, 0.5, distance=distance) for name in names for distance in ("cosine", "euclidean")]
    summary = ranked(*runs).summary
    lines = as_terminal(brief(summary, every_row=False)).splitlines()
    assert (len(lines), len(brief(summary).rows)) == (11, 12)
    assert max(map(len, lines)) <= 100
    assert len({row[0] for row in brief(summary).rows}) == 12


def test_the_terminal_aligns_wide_letters_and_prints_no_control_codes():
    table = Table("t", [Column("Name", ["東京", "a\x1b\nb"], is_text=True), Column("N", ["1", "22"])])
    assert as_terminal(table).splitlines()[3:] == ["東京   1", "a  b  22"]


def test_table_1_has_every_property_and_states_sampling():
    networks = pd.DataFrame(
        {"dataset": "toy", "order": list("SPH"), "nodes": 70_000, "edges": [1200, 34_000, 0]}
        | {"gamma": pd.array([14] * 3, "Int64"), "Q": [0.4, np.nan, np.nan], "Q_gamma": [0.41, 0.2, np.nan]}
        | {f"W{n}": [n, n / 10, np.nan] for n in range(1, 5)}
        | {"components": 2, "largest_component": 69_000, "mean_shortest_path": 2.5, "path_sources": 100}
        | {"S_P_correlation": 0.75, "targets": 2000, "sampled": True}
    )
    table = network_table(networks)
    assert ["|".join(row) for row in table.rows] == [
        "toy|S|70,000|1,200|14|0.40|0.41|1.00|2.00|3.00|4.00|2|2.50|0.75",
        "|P||34,000|||0.20|0.10|0.20|0.30|0.40|||",
        "|H||0|||–|–|–|–|–|||",
    ]
    assert table.notes[-2].endswith("estimates from 2,000 sampled nodes.")
    assert table.notes[-1] == "toy: hops are counted from 100 sampled nodes."


def test_the_grid_lists_searched_models_best_first():
    ranking = ranked(
        run("a", [0.7, 0.4, 0.5], point="w=1"),
        run("a", [0.6, 0.5, 0.5], point="w=2"),
        run("a", 0.65, point="w=3"),
        run("fixed", 0.8),
        select_by="I",
    )
    table = grid_table(ranking.grid)
    assert [row[1:] for row in table.rows] == [
        ("w=3", "0.650 (2)", "0.650 (1)", "0.650 (1)", "1.33"),
        ("w=1", "0.700 (1)", "0.400 (3)", "0.500 (2.5)", "2.17"),
        ("w=2", "0.600 (3)", "0.500 (2)", "0.500 (2.5)", "2.50"),
    ]
    assert bold(table) == ["w=3", "1.33"]
    assert "No model has a grid." in as_markdown(grid_table(ranked(run("fixed", 0.8)).grid))


def test_the_funnel_shows_the_counts_that_each_step_has():
    funnel = Funnel()
    funnel.record("read", "", rows=12_345)
    funnel.record("positive PMI", "", items=10, edges=20)
    table = funnel_table(funnel.table().assign(dataset="toy"))
    assert headings(table) == ["Step", "Rows", "Items", "Edges"]
    assert table.rows == [("read", "12,345", "–", "–"), ("positive PMI", "–", "10", "20")]


@pytest.mark.parametrize(
    ("name", "markdown", "latex"),
    [
        ("<script>", r"\<script\>", r"\textless{}script\textgreater{}"),
        ("$x_1$", r"\$x_1\$", r"\$x\_1\$"),
        ("a|b", r"a\|b", r"a\textbar{}b"),
        ("50%_&", r"50%\_\&", r"50\%\_\&"),
        ("[*]\\", r"\[\*\]\\", r"{[}{*}{]}\textbackslash{}"),
        ("a\nb", "a b", "a b"),
        ("é東", "é東", r"é{\ifdefined\Umathcode 東\else(U+6771)\fi}"),
    ],
)
def test_names_stay_text(name, markdown, latex):
    assert escape_markdown(name) == markdown
    assert escape_latex(name) == latex


def test_every_part_of_a_table_is_escaped():
    columns = [
        Column("a|b", ["007"], is_text=True),
        Column(Symbol("Q", "γ"), [Strong("5%*")]),
        Column("n", ["-0.50"]),
    ]
    table = Table("$x$", columns, ["<b> & co"])
    assert [
        " ".join(line.split()) for line in as_markdown(table).splitlines() if "---" not in line and line
    ] == [
        r"### \$x\$",
        r"| a\|b | Q_γ | n |",
        r"| 007 | **5%\*** | -0.50 |",
        r"- \<b\> \& co",
    ]
    assert {
        r"\caption{\$x\$}",
        r"a\textbar{}b & $Q_{\gamma}$ & n \\",
        r"007 & \textbf{5\%{*}} & $-$0.50 \\",
        r"\textless{}b\textgreater{} \& co\par",
    } <= set(as_latex(table).splitlines())


def test_a_long_table_is_split_into_latex_floats_that_fit_a_page():
    latex = as_latex(Table("t", [Column("n", [f"row{n}" for n in range(90)])], ["note"]))
    assert [latex.count(part) for part in (r"\begin{table}", "row", "note\\par")] == [3, 90, 1]


def test_csv_defuses_formulas_and_leaves_numbers_alone():
    names = ["=1+1", "+1", "-x", "@a", " =1", "\t1", "a\r=b", "007", "a,b", None]
    table = pd.DataFrame(
        {"=name": names, "kind": pd.Categorical(["=c"] * 10), "I": -0.5, "n": -3, "ok": True}
    )
    before = table.copy()
    header, *rows = csv.reader(io.StringIO(spreadsheet_csv(table), newline=""))
    assert header == ["'=name", "kind", "I", "n", "ok"]
    assert [row[0] for row in rows] == [
        "'=1+1",
        "'+1",
        "'-x",
        "'@a",
        "' =1",
        "'\t1",
        "a\n=b",
        "007",
        "a,b",
        "",
    ]
    assert rows[0][1:] == ["'=c", "-0.5", "-3", "True"]
    pd.testing.assert_frame_equal(table, before)


def test_tables_load_no_heavy_library():
    code = (
        "import sys, hopscope.uses.reading.score_tables; "
        "print(*{'matplotlib', 'jinja2', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
