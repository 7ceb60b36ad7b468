"""`evaluate` and `split`, from Python and from the command line."""

import html
import io
import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from hopscope import evaluate, split
from hopscope.cli.main import main
from hopscope.core.errors import InputError
from tests.recommending.dense import tastes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

DATA, PLACES = tastes(400, 100)
DATED = DATA.assign(rating=3, time=1e9 + np.arange(len(DATA)))
TRAIN, TEST, _ = split(DATA, share=0.5)
FIGURES = ["queries", "recall", "ndcg", "matched_auc", "catalogue_share"]


@pytest.fixture
def hopscope(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DATED.to_csv("data.csv", index=False)
    PLACES.rename_axis("id").add_prefix("x").to_csv("places.csv")

    def run(line, code=0):
        assert main(line.split()) == code
        return capsys.readouterr()

    return run


def numbered(table):
    return table.map(lambda text: int(text[1:]))


def test_the_true_places_need_the_prior_and_noise_gains_only_popularity():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 8)), PLACES.index)
    result = evaluate(TRAIN, TEST, {"true": PLACES, "noise": noise}, k=10)
    table = result.table.set_index(["model", "tuned"])
    assert list(result.table.columns[:9]) == ["model", "distance", "prior", "k", *FIGURES]
    assert list(result.table["model"]) == ["true", "true", "noise", "noise", "popularity", "item_knn", "ease"]
    assert table["ndcg"]["true", True] > table["ndcg_high"]["true", False]
    assert table["ndcg"]["noise", True] == pytest.approx(table["ndcg"]["popularity", False], abs=0.02)
    assert table["matched_auc"]["noise", False] == pytest.approx(0.5, abs=0.05)
    assert (result.verdict.model, result.verdict.distance) == ("true", "cosine")
    assert " ".join(repr(result).split()).startswith(result.verdict.answer)


def test_a_fixed_prior_gives_its_row_alone_and_lists_are_tuned_over():
    baselines = {"ease": {"penalty": [0.01, 20]}, "item_knn": {}}
    table = evaluate(
        TRAIN, TEST, {"m": PLACES}, prior=0.5, distance=["dot", "cosine"], baselines=baselines
    ).table
    assert table[["prior", "tuned"]].values.tolist() == [[0.5, False], [0.5, False], [0, True], [0, False]]
    assert json.loads(table["params"][2])["penalty"] == 20
    assert json.loads(table["params"][3]) == {"shrink": 10, "neighbours": 100}


def test_every_form_of_the_input_gives_the_same_figures():
    def figures(train, test, vectors, **options):
        return evaluate(train, test, {"m": vectors}, prior=0, baselines={}, **options).table[FIGURES]

    train, test = numbered(TRAIN), numbered(TEST)
    matrices = [
        sparse.csr_array((np.ones(len(part)), part.T.to_numpy()), (400, 100)) for part in (train, test)
    ]
    for other in (
        figures(TRAIN.sample(frac=1, random_state=0), pd.concat([TEST, TEST, TRAIN[:5]]), PLACES[::-1]),
        figures(
            TRAIN.groupby("basket")["item"].agg(list).to_dict(), TEST, PLACES.to_numpy(), ids=PLACES.index
        ),
        figures(
            train, test.astype(float), {f"{row}.0": place for row, place in enumerate(PLACES.to_numpy())}
        ),
        figures(*matrices, PLACES.to_numpy()),
    ):
        pd.testing.assert_frame_equal(other, figures(TRAIN, TEST, PLACES))


def test_what_was_left_out_or_looks_like_a_leak_is_said():
    extra = pd.DataFrame({"basket": ["new", TEST["basket"].iloc[0]], "item": ["i0", "unseen"]})
    vectors = pd.concat([PLACES[3:], PLACES[:1].set_axis(["unseen"])])
    with pytest.warns(UserWarning, match="test") as caught:
        result = evaluate(TRAIN, pd.concat([TEST, TRAIN[:2], extra]), {"m": vectors}, baselines={})
    assert [str(warning.message) for warning in caught] == result.notes
    for words in ("2 test rows", "1 test basket", "3 of the"):
        assert words in " ".join(result.notes)
    assert "knows_test_items" in result.verdict.decision.codes


def test_vectors_that_find_the_tests_own_items_are_set_aside_and_untrained_ones_are_not():
    new = PLACES.index[5::5]
    train, test = TRAIN[~TRAIN["item"].isin(new)], pd.concat([TEST, TRAIN[TRAIN["item"].isin(new)]])
    models = {"leaky": PLACES}
    for seed in range(20):  # training may push the items that it never saw one way, or leave them zeros
        noise = np.random.default_rng(seed).normal(size=(len(new), 2))
        models[f"fair {seed}"] = PLACES.copy()
        models[f"fair {seed}"].loc[new] = noise * (seed > 0) + 5 * (seed % 2)
    result = evaluate(train, test, models, prior=0, baselines={})
    assert list(result.table.query("seen")["model"]) == ["leaky"]
    assert (result.verdict.model[:4], result.verdict.decision.codes[0]) == ("fair", "finds_test_items")
    named = evaluate(train, test, {"content": PLACES}, prior=0, baselines={}, catalogue=PLACES.index)
    assert (named.verdict.model, named.verdict.alert) == ("content", "")


def test_several_vectors_under_one_name_are_seeds(hopscope):
    runs = [PLACES + np.random.default_rng(seed).normal(0, 0.1 + 0.3 * seed, (100, 2)) for seed in range(3)]
    options = {"prior": 0, "baselines": {}}
    apart = evaluate(TRAIN, TEST, dict(enumerate(runs)), **options).table["ndcg"]
    rows = PLACES.to_numpy().tolist()
    together = evaluate(TRAIN, TEST, {"m": runs, "rows": rows}, ids=PLACES.index, **options)
    assert together.table[["seeds", "ndcg"]].values.tolist()[0] == [3, pytest.approx(apart.mean())]
    assert (together.table["seeds"][1], together.verdict.tied) == (1, ["m"])
    for seed, run in enumerate(runs):
        run.rename_axis("id").add_prefix("x").to_csv(f"seed={seed}.csv")
    hopscope("split data.csv out --by random --share 0.5")
    line = "evaluate out/train.csv out/test.csv m=seed=[01].csv seed=0.csv m=seed=2.csv --prior 0"
    table = pd.read_csv(io.StringIO(hopscope(f"{line} --baseline none --format csv").out), index_col="model")
    assert table["seeds"].to_dict() == {"m": 3, "seed=0": 1}
    assert table["ndcg"]["m"] == pytest.approx(apart.mean())


def test_the_answer_fits_a_screen_however_many_models_there_are():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 8)), PLACES.index)
    models = {f"model {number}": PLACES + number for number in range(20)} | {"noise": noise}
    train = TRAIN.set_axis(["userId", "movieId"], axis=1)
    lines = repr(evaluate(train, TEST, models, baselines={"popularity": {}})).splitlines()
    assert len(lines) <= 25
    assert "basket" not in " ".join(lines)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"embeddings": {"m": PLACES.add_prefix("x", axis=0)}}, "no item has a vector"),
        ({"embeddings": {"m": PLACES.to_numpy()}}, "rows have no ids"),
        ({"embeddings": {"m": PLACES * 0}}, "other than of zeros"),
        ({"embeddings": PLACES}, "by name"),
        ({"embeddings": {"ease": PLACES}}, "name of a baseline"),
        ({"baselines": {}}, "nothing to evaluate"),
        ({"baselines": {"EASE": {}}}, "Did you mean `ease`"),
        ({"baselines": {"ease": {"penalty": []}}}, "baselines.ease.penalty"),
        ({"baselines": {"ease": {"lambda": 3}}}, "unknown key"),
        ({"baselines": {"resource_allocation": {}}}, "needs a graph"),
        ({"k": 0}, "^k: "),
        ({"prior": float("nan")}, "^prior: "),
        ({"prior": 1e300}, "^prior: "),
        ({"test": TEST[:0]}, "`test`"),
        ({"test": "test.csv"}, "test.csv"),
        ({"test": TEST.set_axis(["item", "basket"], axis=1)}, "No item .* in train"),
        ({"groups": ["a"]}, "`groups`"),
        ({"graph": True, "given": TRAIN}, "`given`"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(**{"train": TRAIN, "test": TEST} | options)


def test_split_gives_back_the_users_own_rows():
    data = DATED.assign(
        time=pd.to_datetime(DATED["time"], unit="s"), item=DATED["item"].mask(DATED.index == 5)
    )
    train, test, given = split(data, by="time", time="time")
    pd.testing.assert_frame_equal(train, data[: len(train) + 1].drop(5))
    assert train["time"].max() < test["time"].min()
    assert set(test["basket"]) == set(given["basket"])
    pd.testing.assert_frame_equal(pd.concat([TRAIN, TEST]).sort_index(), DATA)


@pytest.mark.parametrize(
    ("flags", "options"), [("--share 0.5", {"share": 0.5}), ("--by time", {"by": "time"})]
)
def test_the_commands_give_what_python_gives(hopscope, tmp_path, flags, options):
    assert (
        "hopscope evaluate out/train.csv out/test.csv"
        in hopscope(f"split data.csv out --time time {flags}").out
    )
    train, test, given = split(DATED, time="time", **options)
    assert (tmp_path / "out" / "given.csv").exists() == (given is not None)
    expected = evaluate(train, test, {"places": PLACES}, given=given)
    printed = hopscope("evaluate out/train.csv out/test.csv places.csv --format csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed.out))[FIGURES], expected.table[FIGURES])
    printed = hopscope("evaluate out/train.csv out/test.csv places.csv --slices")
    assert "Slice " in printed.out
    assert expected.verdict.answer in " ".join(printed.out.split())


def test_split_keeps_awkward_ids_and_overwrites_nothing(hopscope, tmp_path):
    items = ["007", "7", "NA", 'say "hi"', "=1+1", "Sigur Rós", "two\nlines"]
    data = pd.DataFrame([(basket, item) for basket in ("01", "1") for item in items], columns=["b", "i"])
    data.to_csv("odd.csv", index=False)
    hopscope("split odd.csv out --share 1")
    parts = [pd.read_csv(f"out/{name}.csv", dtype=str, keep_default_na=False) for name in ("train", "test")]
    for columns in (["basket", "item"], ["b", "i"]):
        assert sorted(pd.concat(parts)[columns].values.tolist()) == sorted(data.values.tolist())
    before = (tmp_path / "out" / "train.csv").read_bytes()
    assert "exists" in hopscope("split data.csv out", code=1).err
    assert (tmp_path / "out" / "train.csv").read_bytes() == before
    assert "needs times" in hopscope("split odd.csv other --by time", code=1).err
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize("flags", ["", "--by time --time when"])
def test_a_graph_is_split_and_evaluated(hopscope, flags):
    edges = nx.to_pandas_edgelist(nx.les_miserables_graph()).sample(frac=1, random_state=0)
    edges.assign(when=1e9 + np.arange(len(edges))).to_csv("edges.csv", index=False)
    hopscope(f"split edges.csv out --graph --share 0.4 {flags}")
    assert (
        sum(pd.read_csv(f"out/{name}.csv")["weight"].sum() for name in ("train", "test"))
        == edges["weight"].sum()
    )
    table = json.loads(hopscope("evaluate out/train.csv out/test.csv --graph --k 5 --format json").out)
    assert [row["model"] for row in table] == ["popularity", "resource_allocation", "adamic_adar"]
    assert table[1]["ndcg"] > 2 * table[0]["ndcg"]


def test_split_keeps_the_users_columns_and_names_them_for_evaluate(hopscope):
    data = DATED.set_axis(["userId", "movieId", "rating", "time"], axis=1).assign(rating=DATED.index % 5)
    data.assign(time=pd.to_datetime(data["time"], unit="s")).to_csv("ratings.csv", index=False)
    printed = hopscope("split ratings.csv out --by last --time time --where rating>=2").out
    parts = pd.concat([pd.read_csv(f"out/{name}.csv") for name in ("train", "test")]).sort_values("time")
    assert parts[list(data)].values.tolist() == data.query("rating >= 2").values.tolist()
    assert parts["time_original"].str.startswith("2001-09-09").all()
    command = printed.splitlines()[-1].removeprefix("hopscope ").replace("VECTORS", "places.csv")
    assert "recommend movies" in hopscope(f"{command} --baseline none").out


@pytest.mark.parametrize("by", ["random", "time"])
def test_a_split_keeps_each_edges_direction_and_no_pair_is_on_both_sides(by):
    arcs = nx.to_pandas_edgelist(nx.gnp_random_graph(30, 0.3, seed=0, directed=True)).astype(str)
    arcs = arcs.assign(when=1e9 + np.random.default_rng(0).permutation(len(arcs)))
    train, test, _ = split(arcs, graph=True, time="when", by=by)
    listed = pd.concat([train, test])[list(arcs)]
    assert len(listed.merge(arcs)) == len(listed)
    assert (len(listed) == len(arcs)) == (by == "random")
    pairs = [set(map(frozenset, part[["source", "target"]].values)) for part in (train, test)]
    assert pairs[0].isdisjoint(pairs[1])
    assert pairs[0] | pairs[1] == set(map(frozenset, arcs[["source", "target"]].values))
    directed = split(nx.DiGraph(arcs[["source", "target"]].values.tolist()), graph=True)
    assert len(pd.concat(directed[:2]).merge(arcs)) == len(arcs)


def test_basket_lines_with_keys_and_groups_from_labels(hopscope, tmp_path):
    for name, part in (("train", TRAIN), ("test", TEST)):
        lines = [" ".join([key, *items]) for key, items in part.groupby("basket")["item"]]
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))
    groups = (PLACES[0] > 0).map({True: "east", False: "west"})
    pd.DataFrame({"name": PLACES.index, "group": groups}).rename_axis("id").to_csv("labels.csv")
    flags = "--first-field key --baseline popularity --prior 0.5 --labels labels.csv --slices --format csv"
    printed = pd.read_csv(io.StringIO(hopscope(f"evaluate train.txt test.txt places.csv {flags}").out))
    expected = evaluate(
        TRAIN, TEST, {"m": PLACES}, prior=0.5, baselines={"popularity": {}}, groups=groups
    ).slices
    assert {"east", "west"} < set(printed["slice"])
    np.testing.assert_allclose(printed["ndcg"], expected["ndcg"])


def test_the_report_has_the_verdict_the_notes_and_names_as_text(hopscope, tmp_path):
    result = evaluate(TRAIN, TEST, {"<b>m</b>": PLACES[3:]}, baselines={})
    result.save_report("python.html")
    hopscope("split data.csv out --by time --time time")
    hopscope("evaluate out/train.csv out/test.csv places.csv --baseline none --report command.html")
    python, command = ((tmp_path / f"{name}.html").read_text() for name in ("python", "command"))
    assert "&lt;b&gt;m&lt;/b&gt;" in python
    assert "3 of the" in python
    assert not re.search(r": (null|auto)\b", html.unescape(command).split("<pre")[-1].split("</pre>")[0])
    assert "<b>m" not in python + result._repr_html_()
    assert "out/given.csv." in command
    assert "should end in .html" in hopscope("evaluate data.csv data.csv --report places.csv", code=1).err
