"""What a change reruns, on the real DAG. The workflow is a copy, so that its code can be edited."""

import copy
import json
import os
import shutil
import socket
from base64 import urlsafe_b64encode
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.io.graphs.readers import read_graph
from hopscope.io.vectors.readers import read_vectors
from tests.datasets import ROOT
from tests.workflows import Project, playlists_entry, write_playlists

SUMMARIES = {"compare_reading": 1, "summarise": 1, "tables": 1, "figures": 1, "html_report": 1, "all": 1}
OF_BOTH = {"compare_reading": 2}
EMBEDDING = "results/embeddings/two/svd/dimensions=8/seed=0.npz"
RECORD = "datasets/one/interactions.json"
OWN_RULES = """
rule mine:
    input: "results/scores.parquet"
    output: "mine.txt"
    params: number=NUMBER
    shell: "echo {params.number} > {output}"
"""
TOY_MEASURE = """
from hopscope.measures.base import Metric, Measured

NEEDS, REVISION, CAUTIONS = "classes", 1, {}
COLUMNS = (Metric("width", "Girth", "the number of dimensions", higher_is_better=False),)

def measure(subject):
    return Measured({"width": subject.vectors.shape[1]})
"""
CONFIG = {
    "seeds": [0],
    "datasets": {"one": playlists_entry("one.csv"), "two": playlists_entry("two.csv")},
    "models": {
        "svd": {"method": "svd", "dimensions": 8},
        "dw": {
            "method": "deepwalk",
            "datasets": ["one"],
            "dimensions": 8,
            "epochs": 1,
            "grid": {"window": [2, 3]},
        },
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    code, folder = tmp_path_factory.mktemp("code"), tmp_path_factory.mktemp("a project")
    for name in ("workflow", "scripts", "envs", "profiles"):
        shutil.copytree(ROOT / name, code / name)
    with (code / "workflow/hopscope/models/matrices/svd.py").open("a") as module:
        module.write("\nimport logging\nlogging.getLogger(__name__).info('from the copy')\n")
    write_playlists(folder / "one.csv", seed=1)
    write_playlists(folder / "two.csv", seed=2)
    finished = Project(folder, shutil.copy(ROOT / "Snakefile", code))
    finished.printed = finished.run(CONFIG).stdout
    return finished


def copied(project, folder):
    """As `cp -r` leaves it: without .snakemake, and with new times."""
    without = shutil.ignore_patterns(".snakemake")
    shutil.copytree(project.folder, folder / "later", ignore=without, copy_function=shutil.copy)
    return Project(folder / "later", project.snakefile)


def changed(path, value):
    config = copy.deepcopy(CONFIG)
    *parents, key = path.split(".")
    block = config
    for parent in parents:
        block = block[parent]
    block[key] = value
    return config


@contextmanager
def edited(project, module, old, new):
    file = project.snakefile_folder / "workflow" / "hopscope" / module
    original = file.read_text()
    assert old in original
    file.write_text(original.replace(old, new, 1))
    try:
        yield
    finally:
        file.write_text(original)


def test_a_run_ends_with_its_verdicts_and_holds_only_what_the_config_names(project):
    assert (project.folder / "results/tables/answer.txt").read_text().strip() in project.printed
    assert "Open results/report.html" in project.printed
    scores = project.table("scores")
    assert (set(scores["dataset"]), set(scores["model"]), len(scores)) == ({"one", "two"}, {"svd", "dw"}, 12)
    assert scores.groupby(["dataset", "model"])["selected"].sum().tolist() == [3, 3, 3]
    assert "embeddings/one/dw/dimensions=8__epochs=1__window=2/seed=0.npz" in set(scores["embedding"])
    assert {"NA", "0104257"} <= set(np.load(project.folder / "results" / scores["embedding"][0])["ids"])
    assert len(list((project.folder / "results/walks").rglob("*.npy"))) == 1


def test_jobs_run_the_library_beside_the_snakefile(project):
    assert (
        "from the copy"
        in (project.folder / "results/logs/embeddings/one/svd/dimensions=8/seed=0.log").read_text()
    )


def test_a_second_run_does_nothing(project):
    assert project.planned(CONFIG) == {}


def test_defaults_written_out_and_reordered_keys_rerun_nothing(project):
    def backwards(block):
        return {key: backwards(block[key]) for key in reversed(block)} if isinstance(block, dict) else block

    config = changed("models.dw.grid.window", [3, 2]) | {
        "seeds": [0],
        "exclusive": False,
        "results": "./results",
    }
    config["models"]["dw"] |= {"walk_length": 50, "window": 10, "search": "one-at-a-time"}
    config["datasets"]["one"] |= {"min_count": 2, "encoding": "utf-8"}
    assert project.planned(backwards(config)) == {}


@pytest.mark.parametrize(
    ("path", "value", "jobs"),
    [
        ("models.dw.grid.window", [2, 3, 4], {"embed": 1, "score": 1}),
        ("models.dw.grid.walk_length", [9], {"walks": 1, "embed": 1, "score": 1}),
        ("models.noise", {"method": "random"}, {"embed": 2, "score": 2} | OF_BOTH),
        ("seeds", [0, 1], {"walks": 1, "embed": 4, "score": 4} | OF_BOTH),
        (
            "datasets.three",
            playlists_entry("one.csv"),
            {
                "labels": 1,
                "interactions": 1,
                "halves": 1,
                "baskets": 1,
                "network": 1,
                "classes": 1,
                "embed": 1,
                "score": 1,
            },
        ),
        ("distances", ["cosine", "dot"], {"score": 4} | OF_BOTH),
        ("min_neighbours", 2, {"score": 4} | OF_BOTH),
        ("exclusive", True, {"classes": 2, "score": 4} | OF_BOTH),
        ("select_by", "I_adjusted", OF_BOTH),
        (
            "datasets.two.min_items",
            3,
            {"halves": 1, "baskets": 1, "network": 1, "classes": 1, "embed": 1, "score": 1},
        ),
        ("datasets.two.min_count", 3, {"halves": 1, "network": 1, "classes": 1, "embed": 1, "score": 1}),
        (
            "datasets.two.labels",
            {"path": "two.csv", "columns": {"item": "artist", "name": "artist"}},
            {"labels": 1, "classes": 1, "score": 1},
        ),
    ],
)
def test_a_change_runs_only_its_own_jobs_and_the_summaries(project, path, value, jobs):
    assert project.planned(changed(path, value)) == SUMMARIES | jobs


@pytest.mark.parametrize(
    ("module", "old", "new", "jobs"),
    [
        ("models/walks/skipgram_gensim.py", "\n\n\n", "\n\n\nREFACTORED = True\n", {}),
        ("models/walks/params.py", "    needs =", "    revision = 2\n    needs =", {"embed": 2, "score": 2}),
        ("measures/reconstruction.py", "REVISION = ", "REVISION = 1 + ", {"score": 4} | OF_BOTH),
    ],
)
def test_a_change_of_code_reruns_only_what_declares_a_new_revision(project, module, old, new, jobs):
    with edited(project, module, old, new):
        assert project.planned(CONFIG) == (jobs and SUMMARIES | jobs)


def test_a_dry_run_names_the_setting_or_the_file_that_changed(project, tmp_path):
    later = copied(project, tmp_path)
    write_playlists(later.folder / "one.csv", seed=3)
    reasons = later.reasons(changed("datasets.two.min_items", 3))
    assert reasons["interactions"] == reasons["walks"] == "one.csv changed"
    assert set(reasons["summarise"].split("; ")) == {
        "one.csv changed",
        "`min_items` of two changed from 2 to 3",
    }
    reasons = project.reasons(changed("datasets.two.min_count", 3))
    del reasons["all"]
    assert set(reasons.values()) == {"`min_count` of two changed from its default to 3"}


def test_a_stored_file_replaced_by_hand_stops_the_run_and_is_kept(project, tmp_path):
    later = copied(project, tmp_path)
    stored = dict(np.load(later.folder / EMBEDDING))
    np.savez(later.folder / EMBEDDING, **stored | {"vectors": stored["vectors"][::-1].copy()})
    shutil.copy(later.folder / "results/datasets/two/network.npz", later.folder / "results/datasets/one")
    replaced = (later.folder / EMBEDDING).read_bytes()
    for config in (CONFIG, changed("datasets.two.min_count", 3)):
        message = later.run(config, succeeds=False).stderr.splitlines()[-1]
        assert f"changed results/datasets/one/network.npz, {EMBEDDING} after hopscope stored it" in message
    assert (later.folder / EMBEDDING).read_bytes() == replaced


def test_a_deleted_network_is_built_again_and_nothing_is_trained(project, tmp_path):
    later, network = copied(project, tmp_path), "results/datasets/one/network.npz"
    (later.folder / network).unlink()
    shutil.rmtree(later.folder / "results/walks")
    (later.folder / "results/tables/table2.tex").write_text("edited for a paper")
    assert later.reasons(CONFIG)["network"] == f"{network} is missing"
    assert later.planned(CONFIG) == {"network": 1, "all": 1}
    later.run(CONFIG)
    assert (later.folder / network).read_bytes() == (project.folder / network).read_bytes()
    assert later.planned(CONFIG) == {}


def test_a_job_that_ended_after_snakemake_was_killed_is_not_redone(project, tmp_path):
    later = copied(project, tmp_path)
    marks = later.folder / ".snakemake/incomplete"
    marks.mkdir(parents=True)
    (marks / urlsafe_b64encode(EMBEDDING.encode()).decode()).write_text("{}")
    assert later.planned(CONFIG) == {}


@pytest.mark.parametrize(
    "flags", ["--cache", "--rerun-triggers mtime", "--rerun-triggers params", "--consider-ancient embed=0"]
)
def test_snakemakes_own_flags_leave_the_plan_as_it_is(project, flags):
    jobs = {"halves": 1, "network": 1, "classes": 1, "embed": 1, "score": 1} | SUMMARIES
    assert project.planned(changed("datasets.two.min_count", 3), *flags.split()) == jobs


def test_touch_marks_the_results_as_current(project, tmp_path):
    later, config = copied(project, tmp_path), changed("datasets.two.min_count", 3)
    later.run(config, "--touch")
    assert later.planned(config) == {}
    assert (later.folder / EMBEDDING).read_bytes() == (project.folder / EMBEDDING).read_bytes()


@pytest.mark.parametrize("year", [1990, 2090])
def test_a_disk_whose_clock_is_off_reruns_the_same_jobs(project, tmp_path, year):
    later = Project(shutil.copytree(project.folder, tmp_path / "later"), project.snakefile)
    for path in (later.folder / "results").rglob("*"):
        os.utime(path, ((year - 1970) * 365 * 86400,) * 2)
    assert later.planned(CONFIG) == {}
    config = changed("datasets.two.min_count", 3)
    assert (
        later.planned(config) == {"halves": 1, "network": 1, "classes": 1, "embed": 1, "score": 1} | SUMMARIES
    )
    later.run(config, EMBEDDING)
    assert later.planned(config) == {"halves": 1, "classes": 1, "score": 1} | SUMMARIES


def test_a_new_install_reruns_nothing(project):
    for script in project.snakefile_folder.glob("scripts/*.py"):
        script.touch()
    assert project.planned(CONFIG) == {}


def test_a_job_whose_record_is_deleted_runs_again(project, tmp_path):
    later = copied(project, tmp_path)
    (later.folder / "results/records" / RECORD).unlink()
    assert later.planned(CONFIG) == {"interactions": 1, "all": 1}


def test_a_users_own_rule_reruns_by_snakemakes_own_test(project, tmp_path):
    later = copied(project, tmp_path)

    def define(number):
        own = OWN_RULES.replace("NUMBER", str(number))
        later.snakefile = project.snakefile_folder / f"Snakefile.{number}"
        later.snakefile.write_text(f'include: "Snakefile"\n{own}')

    define(1)
    later.run(CONFIG, "mine.txt")
    assert later.planned(CONFIG, "mine.txt") == {}
    assert later.planned(changed("select_by", "MAP"), "mine.txt") == {"summarise": 1, "mine": 1} | OF_BOTH
    define(2)
    assert later.planned(CONFIG, "mine.txt") == {"mine": 1}
    assert later.planned(CONFIG, "mine.txt", "--rerun-triggers", "mtime") == {}


def test_forcing_a_job_redoes_what_follows_from_it(project):
    assert project.planned(CONFIG, "--forcerun", "walks") == {"walks": 1, "embed": 2, "score": 2} | SUMMARIES


def test_a_dry_run_changes_nothing_and_leaves_locks_alone(project, tmp_path):
    later = copied(project, tmp_path)
    for name in ("hopscope-runs/4194999@" + socket.gethostname(), "locks/7.output.lock"):
        (later.folder / ".snakemake" / name).parent.mkdir(parents=True)
        (later.folder / ".snakemake" / name).write_text("results/other\n")

    def state():
        files = [*later.folder.glob("results/**/*"), *later.folder.glob(".snakemake/[hl]o[pc]*s/*")]
        return {file: file.stat().st_mtime_ns for file in files}

    before = state()
    assert later.planned(changed("datasets.two.min_items", 3))["baskets"] == 1
    assert state() == before


def test_a_moved_copy_is_reused_for_the_same_input_and_settings_only(project, tmp_path):
    later = copied(project, tmp_path)
    (later.folder / "results").rename(later.folder / "moved")
    (later.folder / "one.csv").rename(later.folder / "renamed.csv")
    shutil.rmtree(later.folder / "moved/walks")
    config = changed("datasets.one.path", "renamed.csv") | {"results": "moved"}
    assert later.planned(config) == {"html_report": 1, "all": 1}
    config["models"]["svd"]["method"] = "random"
    assert later.planned(config) == {"embed": 2, "score": 2} | SUMMARIES | OF_BOTH


def test_scores_follow_an_embedding_that_was_trained_again(project, tmp_path):
    later = copied(project, tmp_path)
    (later.folder / EMBEDDING).unlink()
    later.run(CONFIG, EMBEDDING)
    assert later.planned(CONFIG) == {"score": 1} | SUMMARIES


def test_a_measure_is_one_module_and_one_line(project, tmp_path):
    (project.snakefile_folder / "workflow/hopscope/measures/toy.py").write_text(TOY_MEASURE)
    later = copied(project, tmp_path)
    models = {"svd": {"method": "svd", "grid": {"dimensions": [4, 8]}}}
    with edited(project, "measures/registry.py", "\n]", '\n    "hopscope.measures.toy",\n]'):
        later.run({"datasets": {"one": CONFIG["datasets"]["one"]}, "models": models, "select_by": "width"})
    assert set(later.table("scores").query("selected")["width"]) == {4}
    assert "Girth_S" in (later.folder / "results/tables/grid.md").read_text()
    for name in ("tables/table2.md", "report.html"):
        assert "Girth is the number of dimensions" in (later.folder / "results" / name).read_text()


def test_an_input_swapped_for_an_older_file_is_read_again(project, tmp_path):
    later = Project(shutil.copytree(project.folder, tmp_path / "later"), project.snakefile)
    write_playlists(later.folder / "two.csv", seed=3)
    os.utime(later.folder / "two.csv", (1e9, 1e9))
    assert (
        later.planned(CONFIG)
        == {"interactions": 1, "halves": 1, "baskets": 1, "network": 1, "classes": 1, "embed": 1, "score": 1}
        | SUMMARIES
    )


def test_what_is_removed_leaves_the_tables_and_exports_score_the_same(project, tmp_path):
    later = Project(shutil.copytree(project.folder, tmp_path / "later"), project.snakefile)
    config = {
        "seeds": [0],
        "datasets": {"one": CONFIG["datasets"]["one"]},
        "models": {"dw": CONFIG["models"]["dw"]},
        "export": True,
    }
    assert later.planned(config) == SUMMARIES | {"write_vectors": 1}
    later.run(config)
    scores = later.table("scores")
    assert (set(scores["model"]), set(later.table("networks")["dataset"])) == ({"dw"}, {"one"})
    assert "svd" not in (later.folder / "results/tables/table2.csv").read_text()
    assert {json.loads(params)["window"] for params in scores["params"]} == {2, 3}

    exports = later.folder / "results/exports/one"
    network, vectors = read_graph([exports / "network.csv"]), read_vectors(exports / "dw.cosine.emb")
    classes = hopscope.proximities(network.adjacency, ids=network.ids)
    again = hopscope.score(classes, pd.DataFrame(vectors.values, vectors.ids)).table
    np.testing.assert_allclose(again["I"], scores.query("selected")["I"], atol=1e-6)


def test_a_renamed_folder_is_read_again_if_its_name_is_data(tmp_path):
    project, until = Project(tmp_path), ("--until", "interactions")
    config = {"datasets": {"one": playlists_entry("rows")}, "models": {"svd": CONFIG["models"]["svd"]}}
    for seed, folder in enumerate(("rows/early", "rows/late")):
        (tmp_path / folder).mkdir(parents=True)
        write_playlists(tmp_path / folder / f"{seed}.csv", seed)

    def due_after_renaming(old, new):
        (tmp_path / "rows" / old).rename(tmp_path / "rows" / new)
        return bool(project.planned(config, *until))

    project.run(config, *until)
    assert not due_after_renaming("late", "later")
    assert due_after_renaming("later", "period=late")
    project.run(config, *until)
    assert due_after_renaming("period=late", "period=later")
