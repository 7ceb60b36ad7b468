"""The command and the function, on what users bring."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.core.notes import listening
from hopscope.core.table_options import TableOptions
from hopscope.io.attributes import as_attributes, read_attributes
from hopscope.io.labels import as_labels
from hopscope.io.store.files import load_table, save_table
from hopscope.io.vectors.objects import as_vectors
from hopscope.uses.diversity import USE, DiversityBlock, steps
from hopscope.uses.values import Candidate, Dataset, Key
from tests.listeners import GROUPS, noise, trained, two_groups
from tests.rows import as_interactions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")

VECTORS = {"m": {"a": [1, 0], "b": [1, 1], "c": [0, 1], "zero": [0, 0]}}
OWNERS = pd.Index([str(number) for number in range(15)], dtype="str")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    plays, by = two_groups(0, extra_breadth=0.3, users=40)
    plays.to_csv("plays.csv", index=False)
    by.to_csv("by.csv", index=False)
    GROUPS.rename("group").to_csv("labels.csv", index_label="id")
    for name, vectors in {"svd": trained()["svd"], "$noise$": noise(0, 4)}.items():
        np.savez(name, ids=list(vectors.index), vectors=vectors.to_numpy())

    def run(words):
        return main(["diversity", *words.split()]), *capsys.readouterr()

    return run


def test_the_command_opens_with_the_finding_and_writes_what_python_gives(run, tmp_path):
    status, out, _ = run(
        "plays.csv svd.npz $noise$.npz --by by.csv --labels labels.csv --per-owner o.csv --figure f.svg"
    )
    assert status == 0
    assert out.startswith("Do not yet report")
    assert len(out.splitlines()) <= 25
    assert max(map(len, out.splitlines())) <= 80
    assert "b minus a" in (tmp_path / "f.svg").read_text()
    assert "2. $noise$" in (tmp_path / "f.svg").read_text()
    expected = hopscope.diversity(pd.read_csv("plays.csv"), {"svd": trained()["svd"]}).owners
    written = pd.read_csv("o.csv", dtype={"owner": "str"}).query("model == 'svd'")
    pd.testing.assert_frame_equal(written, expected)
    assert list(expected) == [
        "model",
        "owner",
        "gs",
        "spread",
        "spread_percentile",
        "vendi",
        "items",
        "coverage",
    ]


def test_the_report_has_the_verdict_the_finding_and_its_sources(run, tmp_path):
    (tmp_path / "by.csv").write_text((tmp_path / "by.csv").read_text().replace("group", "<group>"))
    run("plays.csv svd.npz --by by.csv --adjust mainstream --report r.html --figure f.png")
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")
    page = (tmp_path / "r.html").read_text()
    assert all(text in page for text in ("&lt;group&gt;</code> “b”", "by.csv"))
    assert "<group>" not in page
    assert page.index("Diversity by &lt;group&gt;") < page.index("Checks of each measure")
    hopscope.diversity({"ann": ["a", "zero"]}, VECTORS).save_report("empty.html")
    assert "1 vector is zero" in (tmp_path / "empty.html").read_text()


def test_files_of_one_name_go_by_their_folders(run, tmp_path):
    for model in ("one", "two"):
        (tmp_path / "results" / model).mkdir(parents=True)
        (tmp_path / "results" / model / "seed=0.npz").write_bytes((tmp_path / "svd.npz").read_bytes())
    out = run("plays.csv results/*/seed=0.npz --format json --table embeddings")[1]
    assert [row["model"] for row in json.loads(out)] == ["one", "two"]


def test_counts_stand_for_rows(run):
    pd.read_csv("plays.csv").value_counts().rename("playcount").to_csv("counts.csv")
    rows, counts, once = (
        pd.read_csv(io.StringIO(run(f"{words} svd.npz --format csv --table owners")[1]))
        for words in ("plays.csv", "counts.csv", "counts.csv --plays none")
    )
    pd.testing.assert_frame_equal(counts, rows, atol=1e-4)
    assert (once["gs"] - rows["gs"]).abs().max() > 0.01


def test_a_log_gives_sessions_without_its_skips(run):
    log = pd.read_csv("plays.csv").assign(seconds=200)
    log["at"] = pd.to_datetime(1.6e9 + 200 * log.index + 3600 * (log.index // 10), unit="s")
    log.loc[log["user"] == 7, "seconds"] = 5
    log[["at", "item", "seconds", "user"]].to_csv("log.csv", index=False)
    _, out, err = run(
        "log.csv svd.npz --user user --time at --duration seconds --format json --table sessions"
    )
    sessions = json.loads(out)
    assert len(sessions) == 79 * 4
    assert sessions[0]["start"].startswith("2020-09-13")
    assert "1 user has only" in err


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [
        ("u,i,n\n1,i1,2\n1,i2,-3\n", "x.csv svd.npz --plays n", "-3"),
        ("u,i,n\n1,i1,2\n1,i2,many\n", "x.csv svd.npz --plays n", "'many'"),
        ("u,i,n\n1,i1,0\n1,i2,0\n", "x.csv svd.npz --plays n", "count is 0"),
        ("user,item\n1,x\n1,y\n", "x.csv svd.npz", "no item has"),
        ("user,age\nann,3\nbob,4\n", "plays.csv svd.npz --by x.csv", "none of the ids"),
        ("user,age\n1,3\n1,4\n", "plays.csv svd.npz --by x.csv", "repeated: '1'"),
        ("user,age\n1,3\n", "plays.csv svd.npz --per-owner x.csv", "x.csv exists"),
        ("", "plays.csv svd.npz --per-owner svd.npz", ".csv or .parquet"),
        ("", "plays.csv svd.npz --max-pause-minutes 5", "--max-pause-minutes"),
        ("", "plays.csv svd.npz --adjust mainstream", "leaves nothing to compare"),
        ("", "plays.csv svd.npz --by by.csv --adjust group", "leaves nothing to compare"),
        ("", "plays.csv svd.npz --by by.csv --adjust grop", "Did you mean `group`"),
        ("", "plays.csv svd.npz --equal-items 1", "--equal-items"),
    ],
)
def test_bad_input_names_its_cause(run, tmp_path, content, words, message):
    (tmp_path / "x.csv").write_text(content)
    status, _, err = run(words)
    assert status == 1
    assert message in err
    assert (tmp_path / "x.csv").read_text() == content


def test_owners_with_little_are_kept_counted_and_named():
    plays = {"ann": ["a", "b"], "bob": ["a", "a", "zero"], "cat": ["a", "c", "x", "x", "x"], "dan": ["x"]}
    with pytest.warns(UserWarning, match="2 of 4 .* no value"):
        result = hopscope.diversity(plays, VECTORS)
    assert list(result.owners["items"]) == [2, 1, 2, 0]
    np.testing.assert_allclose(result.owners["coverage"], [1, 2 / 3, 0.4, 0], rtol=1e-6)
    assert [note.split()[0] for note in result.notes if "zero" in note or "coverage" in note] == ["1", "1"]


@pytest.mark.parametrize("plays", [{"ann": ["a"]}, {"ann": ["a"], "bob": ["b"]}, {"ann": ["a", "b"]}])
def test_next_to_no_plays_give_an_answer(plays):
    result = hopscope.diversity(plays, {"<m>": VECTORS["m"], "n": VECTORS["m"]}, groups={"a": "x", "b": "y"})
    assert "few_owners" in result.verdict.decision.codes
    assert "<m>" not in result._repr_html_()
    assert len(result.figure().axes) == 7


def test_rows_without_ids_are_the_items_numbers():
    vectors, plays = np.array([[1.0, 0], [1, 1], [0, 1]]), {"ann": [0.0, 2.0]}
    assert hopscope.diversity(plays, {"m": vectors}).owners["spread"].item() == pytest.approx(1)
    with pytest.raises(hopscope.InputError, match="not row numbers: '3'"):
        hopscope.diversity({"ann": [1, 2, 3]}, {"m": vectors})
    with pytest.raises(hopscope.InputError, match="counts from 0"):
        hopscope.diversity({"ann": [1, 2, 3]}, {"m": dict(enumerate(vectors))})


def test_an_unknown_key_is_refused():
    with pytest.raises(hopscope.InputError, match="Did you mean `plays`"):
        hopscope.diversity({"ann": ["a", "b"]}, VECTORS, columns={"play": 2})


def test_attributes_are_numbers_or_groups(tmp_path):
    rows = [
        f"{i + 1};{i}.0;{'NA' if i == 3 else f'{i},5'};{['NA', 'EU'][i % 2]};{i % 2};x" for i in range(14)
    ]
    (tmp_path / "by.csv").write_text("\n".join([";user;age;region;paid;same", *rows[::-1]]))
    with listening() as notes:
        table = read_attributes([tmp_path / "by.csv"], TableOptions(), OWNERS)
    assert list(table) == ["age", "region", "paid"]
    np.testing.assert_array_equal(table["age"][2:5], [2.5, np.nan, 4.5])
    assert [list(table[name][:2]) for name in ("region", "paid")] == [["NA", "EU"], ["0", "1"]]
    assert "1 owner has no" in notes[0]
    assert "do not differ in 'same'" in notes[1]


def test_a_word_among_numbers_is_refused():
    with pytest.raises(hopscope.InputError, match="'age': 'old'"):
        as_attributes(pd.DataFrame({"user": OWNERS, "age": [*map(str, range(14)), "old"]}), OWNERS, "by")


def test_small_groups_are_named_and_categories_keep_their_order():
    plays, by = two_groups(0, users=20)
    by["group"] = pd.Categorical(np.repeat([3, 1, 2, 9], [12, 12, 12, 4]), [3, 2, 1, 9])
    result = hopscope.diversity(plays, {"svd": trained()["svd"]}, by=by.set_index("user"))
    assert result.conclusions[["group", "against"]].drop_duplicates().to_numpy().tolist() == [
        ["2", "3"],
        ["1", "3"],
    ]
    assert list(result.omitted["group"]) == ["9"]
    assert any("not compared" in note for note in result.notes)


def test_a_comparison_that_cannot_be_made_is_the_answer():
    plays, by = two_groups(0, users=20)
    result = hopscope.diversity(plays, {"svd": trained()["svd"]}, by=by.assign(group=by["user"] < 3))
    assert "not_compared" in result.verdict.decision.codes


def test_the_jobs_survive_being_stored(tmp_path):
    settings, (plays, by) = (
        DiversityBlock(by="by.csv", equal_items=5, adjust="mainstream"),
        two_groups(0, users=20),
    )
    data = Dataset(supplied={"by": by}, plays=as_interactions(plays, "plays"), labels=as_labels(group=GROUPS))
    key = Key("m")
    measured = steps.measure(data, Candidate(key, as_vectors(trained()["svd"], source="m")), settings)
    prepared = steps.prepare(data, settings)

    def stored(parts):
        for name, table in parts.items():
            save_table(tmp_path / f"{name}.parquet", table)
        return {name: load_table(tmp_path / f"{name}.parquet") for name in parts}

    direct = steps.compare(data, prepared, {key: measured}, settings)
    again = steps.compare(data, stored(prepared), {key: stored(measured)}, settings)
    assert (tuple(prepared), tuple(measured)) == (USE.preparing.parts, USE.measuring.parts)
    assert settings.by.path == "by.csv"
    assert set(direct.tables["effects"]["equal_items"].dropna()) == {5}
    assert again.verdict == direct.verdict
    assert set(again.tables) == set(USE.tables)
    for name, table in stored(again.tables).items():
        pd.testing.assert_frame_equal(table, direct.tables[name])


def test_many_comparisons_still_fit_one_screen():
    plays, by = two_groups(0, users=20)
    columns = {f"c{seed}": np.random.default_rng(seed).permutation(40) for seed in range(20)}
    result = hopscope.diversity(plays, {"svd": trained()["svd"]}, by=by.assign(**columns), groups=GROUPS)
    assert len(repr(result).splitlines()) <= 25 < len(result._text(verbose=True).splitlines())
