"""A run replaces or removes only files that hopscope wrote and that nobody has changed."""

import copy
import random
import shutil
from pathlib import Path

import pytest

from hopscope.cli.main import main
from tests.compatibility.upgrading import old_project
from tests.workflows import Project, contents, playlists_entry, write_playlists

HOLDOUT = {"baselines": {"popularity": {}}, "prior": 0}
CONFIG = {
    "export": True,
    "bootstrap": 20,
    "datasets": {"one": playlists_entry("one.csv", holdout=HOLDOUT), "two": playlists_entry("two.csv")},
    "models": {"svd": {"method": "pure_svd", "dimensions": 4}},
}
FOLDERS = ("split_exports/one", "serving/one", "exports/one", "summary_figures")
CHANGES = {
    "share": lambda config: config["datasets"]["one"].update(holdout=HOLDOUT | {"share": 0.3}),
    "no holdout": lambda config: config["datasets"]["one"].pop("holdout", None),
    "no second dataset": lambda config: config["datasets"].pop("two", None),
    "no export": lambda config: config.update(export=False),
    "other model": lambda config: config.update(models={"noise": {"method": "random", "dimensions": 4}}),
    "failing model": lambda config: config["models"].update(wide={"method": "svd", "datasets": ["one"]}),
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    write_playlists(folder / "one.csv", seed=1)
    write_playlists(folder / "two.csv", seed=2)
    Project(folder).run(CONFIG)
    return folder


@pytest.fixture
def project(finished, tmp_path):
    return Project(shutil.copytree(finished, tmp_path / "copy"))


def changed(*names):
    config = copy.deepcopy(CONFIG)
    for name in names:
        CHANGES[name](config)
    return config


def plant(results, *names):
    for name in names:
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text(f"the user's own {name}")
    return {name: (results / name).read_bytes() for name in names}


def named_in(done, folder="results"):
    return {
        line.removeprefix(f"{folder}/") for line in done.stderr.splitlines() if line.startswith(f"{folder}/")
    }


def test_files_beside_the_exports_outlast_a_new_split_and_a_forced_run(project):
    results, config = project.folder / "results", changed("share")
    own = plant(results, *(f"{folder}/vectors.npy" for folder in FOLDERS))
    (project.folder / "two.csv").rename(results / "split_exports/one/two.csv")
    config["datasets"]["two"]["path"] = "results/split_exports/one/two.csv"
    before = contents(results)
    project.run(config, "--forcerun", "write_vectors", "export_pick")
    after = contents(results)
    assert own.items() <= after.items()
    assert after["split_exports/one/two.csv"] == before["split_exports/one/two.csv"]
    assert after["split_exports/one/train.csv"] != before["split_exports/one/train.csv"]
    assert project.planned(config) == {}


def test_a_first_run_among_the_users_work_is_refused_by_name_and_changes_nothing(project):
    shutil.rmtree(results := project.folder / "results")
    clashing = (
        "report.html",
        "tables/table1.tex",
        "retrieval.parquet",
        "logs/tables.log",
        "records/report.json",
    )
    own = plant(results, *clashing, "benchmarks/tables.tsv", "figures/mine.png", "diversity.parquet")
    assert named_in(project.run(CONFIG, succeeds=False)) == {*clashing, "benchmarks/tables.tsv"}
    assert contents(results) == own


def test_an_edit_is_kept_wherever_in_the_file_it_is(project):
    page = project.folder / "results/report.html"
    page.write_bytes(edited := page.read_bytes().replace(b"<html", b"<HTML", 1))
    assert project.planned(CONFIG) == {}
    assert named_in(project.run(CONFIG, "--forcerun", "html_report", succeeds=False)) == {"report.html"}
    assert page.read_bytes() == edited


def test_a_target_that_the_config_does_not_ask_for_replaces_nothing(project):
    own = plant(project.folder / "results", "embeddings/one/svd/dimensions=4/seed=7.npz")
    assert named_in(project.run(CONFIG, *(f"results/{name}" for name in own), succeeds=False)) == set(own)


def test_an_export_that_the_config_reads_is_not_replaced(project):
    config = changed("share")
    config["datasets"]["two"] = {"kind": "baskets", "path": "results/split_exports/one/train.csv"}
    assert named_in(project.run(config, succeeds=False)) == {"split_exports/one/train.csv"}


def test_an_export_stays_whole_until_the_new_one_is_in_place(project):
    folder, config = project.folder / "results/serving/one", copy.deepcopy(CONFIG)
    before = {name: content for name, content in contents(folder).items() if not name.startswith(".")}
    (project.folder / "catalogue.csv").write_bytes(b"")
    config["datasets"]["one"]["holdout"]["catalogue"] = {"path": "catalogue.csv"}
    project.run(config, "--until", "export_pick", succeeds=False)
    assert before.items() <= contents(folder).items()


def test_a_deleted_file_of_an_export_is_made_again(project):
    (project.folder / "results/serving/one/items.parquet").unlink()
    assert project.planned(CONFIG) == {"export_pick": 1, "all": 1}


def test_the_command_exports_into_the_workflows_folder(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    (vectors,) = Path("results/embeddings/one").rglob("*.npz")
    columns = ["--basket", "playlist", "--item", "artist"]
    assert main(["export", "one.csv", str(vectors), "results/serving/one", *columns]) == 0
    assert Path("results/serving/one/items.parquet").stat().st_size


def test_what_the_config_no_longer_names_leaves_and_the_users_files_stay(project):
    results = project.folder / "results"
    own = plant(
        results, "diversity.parquet", "tables/mine.tex", "exports/two/notes.txt", "serving/x/query.json"
    )
    gone = ("tables/recommending.tex", "tables/leaderboard.md", "leaderboard.parquet", "retrieval.parquet")
    gone += ("serving/one", "split_exports/one", "exports/two/network.csv", "figures/two/attraction.svg")
    assert all((results / name).exists() for name in gone)
    project.run(changed("no holdout", "no second dataset", "other model"))
    assert not [name for name in (*gone, "exports/one/svd.cosine.emb") if (results / name).exists()]
    assert own.items() <= contents(results).items()


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_files_planted_at_random_survive_random_changes(project, seed):
    draw, results = random.Random(seed), project.folder / "results"
    names = sorted(contents(results))
    places = [Path(name) for name in names]
    # Names that hopscope uses, in folders that it uses, and some of its very files.
    mixed = {str(draw.choice(places).parent / draw.choice(places).name) for _ in range(150)} - set(names)
    own = plant(results, *mixed, *draw.sample([name for name in names if not name.endswith(".json")], 6))
    changes = random.Random(seed).sample(sorted(CHANGES), 2)  # whichever files a run has
    config = changed(*changes)
    flags = draw.choice([[], ["--forcerun", "summarise"]])
    for _ in range(4):
        done = project.run(config, *flags, succeeds=None)
        assert own.items() <= contents(results).items()
        if "No job was started" not in done.stderr:
            break
        for name in [name for name in own if f"results/{name}" in done.stderr]:
            (results / name).unlink()
            del own[name]
    assert ("hopscope stopped: embed" if "failing model" in changes else "Finished jobid") in done.stderr
    assert len(own) > 100


@pytest.mark.parametrize("version", [2, 3])
def test_an_older_folder_gives_up_only_its_own_files(tmp_path, version):
    project, config = old_project(Path(__file__).parents[1] / f"compatibility/format{version}", tmp_path)
    results = project.folder / "stored"
    own = plant(results, "leaderboard.parquet", "tables/mine.tex", "split_exports/ring/vectors.npy")
    own |= plant(results, "exports/ring/mine.emb", "serving/ring/index.faiss", "summary_figures/mine.png")
    before = contents(results)
    config["datasets"]["ring"] = {"kind": "baskets", "path": "baskets.csv"}
    project.run(config, "--until", "summarise")
    after = contents(results)
    assert own.items() <= after.items()
    assert before.items() <= contents(results / "before-0.4").items()
    assert not {"retrieval.parquet", "split_exports/ring/train.csv", "serving/ring/items.parquet"} & set(
        after
    )
