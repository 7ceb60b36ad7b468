import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.data.labels import tidy_labels
from hopscope.io.store import classes, embeddings, files, networks
from hopscope.models.base import Embedding
from tests.datasets import golden_values
from tests.graphs import network_of, ring_world

GRAPH, VECTORS = ring_world()


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first, second = np.nonzero(np.triu(GRAPH))
    pd.DataFrame({"source": first, "target": second, "weight": GRAPH[first, second]}).to_csv(
        "g.csv", index=False
    )
    np.save("good.npy", VECTORS)
    np.save("=noise.npy", np.random.default_rng(0).standard_normal(VECTORS.shape))

    def command(*words, status=0):
        assert main([str(word) for word in words]) == status
        return capsys.readouterr()

    return command


def test_karate_matches_the_golden_values(run, shared):
    folder = shared / "data" / "formats"
    printed = run("score", folder / "karate.edgelist", folder / "karate.emb", "--format", "json")
    records = json.loads(printed.out)
    assert [record["order"] for record in records] == ["S", "P", "H"]
    for record in records:
        expected = golden_values()["karate"]["file"][record["order"]]
        for key in ("I", "I_std", "monotonicity", "significant"):
            assert record[key] == pytest.approx(expected[key], abs=0.02)
        assert [record[f"targets_W{strength}"] for strength in range(5)] == expected["targets"]
    assert "1 repeated edge" in printed.err
    assert "few_targets" in records[1]["cautions"]


def test_every_format_gives_pythons_scores(run):
    expected = hopscope.score(GRAPH, VECTORS, distance=["cosine", "dot"], min_neighbours=2).table
    words = [
        "score",
        "g.csv",
        "good.npy",
        "=noise.npy",
        "--distance",
        "cosine",
        "--distance",
        "dot",
        "--min-neighbours",
        2,
    ]
    table = pd.read_csv(io.StringIO(run(*words, "--format", "csv").out))
    assert set(table["model"]) == {"good", "'=noise"}
    for column in ("I", "I_low", "monotonicity"):
        np.testing.assert_allclose(table.query("model == 'good'")[column], expected[column], atol=1e-6)
    assert f"{expected['I'][0]:.2f}" in run(*words).out


def test_the_report_is_written_but_not_over_another_kind_of_file(run, tmp_path):
    run("score", "g.csv", "good.npy", "--report", "out/r.html")
    assert "good" in (tmp_path / "out/r.html").read_text()
    assert "should end in .html" in run("score", "g.csv", "--report", "good.npy", "=noise.npy", status=1).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["score", "absent.csv", "good.npy"], "absent.csv"),
        (["score", "g.csv", "good.npy", "--targets", "few"], "--targets: got 'few'"),
        (["score", "g.csv", "good.npy", "--encoding", "klingon"], "not a text encoding"),
        (["explain", "g.csv", "good.npy", "790"], "Did you mean '79'"),
        (["explain", "g.csv", "good.npy", "1", "1"], "same node"),
        (["run"], "hopscope init"),
        (["run", "-n", "study.yaml"], "comes before the flags"),
        (["run", "g.csv"], "has no `datasets`"),
    ],
)
def test_a_mistake_exits_with_a_few_lines(run, words, message):
    printed = run(*words, status=1)
    assert message in printed.err
    assert printed.out == ""
    assert len(printed.err.splitlines()) < 6


def test_explain_gives_a_pairs_truth_and_its_shared_neighbours(run):
    other = int(np.flatnonzero((GRAPH[0] == 0) & (GRAPH @ GRAPH[0] > 0))[1])
    printed = run("explain", "g.csv", "good.npy", 0, other).out
    cosine = VECTORS[0] @ VECTORS[other] / np.linalg.norm(VECTORS[[0, other]], axis=1).prod()
    assert f"cosine distance is {1 - cosine:.4g}" in printed
    assert printed.startswith(f"0 and {other}:\nIn the network they are sharing neighbours (strength")
    assert f"They share {np.count_nonzero(GRAPH[0] * GRAPH[other])} neighbour" in printed
    assert f"%  {np.argmax(GRAPH[0] * GRAPH[other])}\n" in printed


def test_explain_reads_a_runs_files_and_marks_false_friends(run):
    network, vectors = network_of(GRAPH), VECTORS.copy()
    vectors[40] = vectors[0] * 1.001  # the far side of the ring
    networks.save_network("data/network.npz", network)
    files.save_record("data/network.json", {})
    files.save_table(
        "data/labels.parquet", tidy_labels(pd.DataFrame({"id": ["0", "40"], "name": ["Björk", "Slayer"]}))
    )
    classes.save_classes("data/classes.npz", hopscope.proximities(GRAPH))
    embeddings.save_embedding("e.npz", network.ids, Embedding(vectors))
    lines = run("explain", "data/network.npz", "e.npz", "björk", "--top", 3).out.splitlines()
    (marked,) = (line for line in lines if "Slayer [40]" in line)
    assert marked.endswith("unrelated")


def test_explain_compares_several_files_and_takes_no_node_for_a_file(run, tmp_path):
    printed = run("explain", "g.csv", "good.npy", "=noise.npy", 0, "--top", 4).out
    unit = VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
    nearest = np.argsort(-unit @ unit[0])[1:5]
    heading, _, *rows = printed.split("\n\n")[1].splitlines()[1:]
    assert heading.split() == ["good", "=noise"]
    assert [
        row.split()[:2] == [f"{node}:", "linked"] for row, node in zip(rows, nearest, strict=True)
    ] == list(GRAPH[0, nearest] > 0)
    assert f"{np.count_nonzero(GRAPH[0]) / 79:.0%}" in printed
    (tmp_path / "0").write_text("")
    printed = run("explain", "g.csv", "good.npy", "=noise.npy", 0, 1).out
    assert printed.startswith("0 and 1:")
    assert printed.count("their cosine distance is") == 2


def test_a_vector_of_zeros_has_no_nearest_nodes():
    vectors = VECTORS * (np.arange(len(VECTORS)) > 0)[:, None]
    with pytest.raises(hopscope.InputError, match="zeros"):
        hopscope.explain(GRAPH, vectors, 0)
    assert len(hopscope.explain(GRAPH, vectors, 0, distance="euclidean", top=3).table) == 3


def test_explain_in_python_tells_a_dict_of_embeddings_from_a_dict_of_vectors():
    classes, by_id = hopscope.proximities(GRAPH), dict(enumerate(VECTORS.tolist()))
    alone = hopscope.explain(classes, by_id, 0, top=3).table
    both = hopscope.explain(classes, {"a": by_id, "b": VECTORS[::-1]}, 0, top=3).table
    assert list(both["model"]) == [*"aaabbb"]
    pd.testing.assert_frame_equal(both[:3].drop(columns="model"), alone.drop(columns="model"))
    assert list(both["distance"][3:]) != list(alone["distance"])
    del by_id[0]
    with (
        pytest.warns(UserWarning, match="b: "),
        pytest.raises(hopscope.InputError, match=r"^b: .* no vector"),
    ):
        hopscope.explain(classes, {"a": VECTORS, "b": by_id}, 0, allow_missing=True)


def test_init_never_overwrites(run, tmp_path):
    run("init", "new")
    assert (tmp_path / "new/profiles/slurm/config.yaml").exists()
    (tmp_path / "new/config.yaml").write_text("mine")
    assert "exists" in run("init", "new", status=1).err
    assert (tmp_path / "new/config.yaml").read_text() == "mine"


def test_run_takes_a_config_and_passes_flags_on(run, tmp_path):
    (tmp_path / "c.yaml").write_text(
        "datasets: {g: {kind: edges, path: g.csv}}\nmodels: {r: {method: random}}"
    )
    command = [
        sys.executable,
        "-c",
        "from hopscope.cli.main import main; main()",
        "run",
        "c.yaml",
        "-n",
        "--until",
        "embed",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "results/embeddings/g/r/defaults/seed=0.npz" in done.stdout + done.stderr


@pytest.mark.parametrize("module", ["hopscope.cli.main", "hopscope.pipeline.lifecycle"])
def test_help_and_the_snakefile_load_no_numerical_library(module):
    code = f"import sys, {module}; print(sorted({{'numpy', 'pandas', 'numba', 'torch'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
