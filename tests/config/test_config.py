import json
import re

import pytest
import yaml

from hopscope import InputError
from hopscope.config.datasets import KINDS, Labels
from hopscope.config.grids import expand_model, folder_name
from hopscope.config.parsing import TopLevel, parse_config, refuse_misread_keys
from hopscope.pipeline.plan import Plan
from hopscope.uses import reading
from tests.datasets import ROOT

NEWS = {"kind": "text", "path": "builtin:news"}


def runs(plan):
    candidates = (names for dataset in plan.config.datasets for names in plan.candidates(dataset))
    return [names | {"params": plan.point(names["model"], names["point"]).json} for names in candidates]


def config(dataset=None, model=None, **top):
    return {
        "datasets": {"d": {**NEWS, **(dataset or {})}},
        "models": {"m": model or {"method": "svd"}},
        **top,
    }


def test_a_path_alone_names_any_further_table():
    def entry(table):
        keys = {"labels": table, "features": table, "diversity": {"by": table}}
        keys["holdout"] = {"catalogue": table, "lists": {"live": table}}
        return parse_config(config(keys)).datasets["d"]

    assert entry(__file__) == entry({"path": __file__})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (config(seed=[1]), "seed: unknown key 'seed'. Did you mean `seeds`?"),
        (config(seeds=3), "seeds: got 3, but it should be a list"),
        (config(distances=["cos"]), "distances: got 'cos', but it should be 'cosine', 'euclidean' or 'dot'"),
        (
            config(targets="some"),
            "targets: got 'some', but it should be 'auto' or 'all'. Or it should be a valid int",
        ),
        (config(format_version=99), "upgrade"),
        (config(select_by="I_adjusted", permutations=0), "select_by: I_adjusted needs `permutations`"),
        (
            config({"min_cuont": 2}),
            "datasets.d.min_cuont: unknown key 'min_cuont'. Did you mean `min_count`?",
        ),
        (config(select_by="ncdg"), "unknown measure 'ncdg'. Did you mean `ndcg`?"),
        (config(select_by="ndcg"), "datasets.d.holdout: `select_by: ndcg` needs it"),
        (config({"kind": "text", "holdout": {"by": "time"}}), "datasets.d.holdout.by: a split by time"),
        (config({"holdout": {"path": "absent.csv"}}), "datasets.d.holdout.path: no file matches"),
        (config({"holdout": {"k": 0}}), "datasets.d.holdout.k: got 0"),
        (config({"holdout": {"baselines": {"eas": {}}}}), "holdout.baselines: unknown baseline 'eas'"),
        (config({"holdout": True}, models={"ease": {"method": "svd"}}), "has the name of a baseline"),
        (config({"diversity": {"by": "absent.csv"}}), "datasets.d.diversity.by.path: no file matches"),
        (config({"kind": "edges", "diversity": True}), "datasets.d.diversity: unknown key"),
        (config({"kind": "edges"}, {"method": "als"}), "`als` trains on baskets, and d is a ready graph"),
        (config({"min_count": "many"}), "datasets.d.min_count: got 'many', but it should be a valid integer"),
        (config({"min_count": True}), "datasets.d: `min_count` cannot be true"),
        (config({"kind": "playlist"}), "datasets.d.kind: unknown kind 'playlist'. Did you mean `playlists`?"),
        (config({"path": "absent.csv"}), "datasets.d.path: no file matches 'absent.csv'. Correct the path"),
        (config({"url": "http://localhost/x"}), "datasets.d: give either `path` or `url`"),
        (config({"path": None, "url": "ftp://localhost/x"}), "datasets.d.url: it must start with http"),
        (config({"kind": "baskets", "columns": {"items": 1}}), "datasets.d.columns.items: unknown key"),
        (config({"labels": {"path": "no.csv", "columns": {"name": 1}}}), "datasets.d.labels.path: no file"),
        (
            config(model={"method": "deepwak"}),
            "models.m.method: unknown method 'deepwak'. Did you mean `deepwalk`?",
        ),
        (config(model={"method": "svd", "window": 3}), "models.m.window: unknown key"),
        (config(model={"method": "node2vec", "grid": {"p": [1, 0]}}), "models.m.grid.p: got 0"),
        (config(model={"method": "svd", "grid": {"dimensions": []}}), "models.m.grid: it is empty"),
        (config(model={"method": "svd", "datasets": ["e"]}), "models.m.datasets: unknown dataset 'e'"),
        (config(model={"method": "file", "path": "{dataset}.emb"}), "models.m.path: no file matches 'd.emb'"),
        (config(model={"method": "python", "function": "absent:f"}), "absent:f cannot be loaded"),
        (
            config(model={"method": "python", "function": "textwrap:dedent", "k": 1}),
            "unexpected keyword argument 'k'",
        ),
        ({"datasets": {"../up": NEWS}, "models": {"m": {"method": "svd"}}}, "'../up' cannot name a folder"),
        ({"datasets": {"d": NEWS}}, "models: this key is missing"),
    ],
)
def test_an_error_names_its_key_and_the_fix(values, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_config(values)


def test_braces_in_a_file_name_are_refused(tmp_path):
    (tmp_path / "a{1}.txt").touch()
    with pytest.raises(InputError, match=r"datasets.d.path: .*braces"):
        parse_config(config({"path": f"{tmp_path}/*.txt"}))


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "c.yaml").write_text("models:\n  a: {method: svd}\n  a: {method: sdne}\n")
    with pytest.raises(InputError, match="line 3: `a` is given twice"):
        refuse_misread_keys(tmp_path / "c.yaml")


@pytest.mark.parametrize("name", ["007", "1.10", "no", "2024_01"])
def test_a_name_that_yaml_would_change_needs_quotes(tmp_path, name):
    (tmp_path / "c.yaml").write_text(f"datasets:\n  2024: {{}}\n  '010': {{}}\n  {name}: {{}}\n")
    with pytest.raises(InputError, match=f"line 4: YAML would change the name {name}"):
        refuse_misread_keys(tmp_path / "c.yaml")


def test_values_that_arrive_as_text_are_read_as_meant():
    model = {"method": "python", "function": "math:isclose", "b": 1, "grid": {"rel_tol": ["1e-3"]}}
    parsed = parse_config(config(model=model, seeds=["1", "0"], min_neighbours="null"))
    assert (parsed.options.seeds, parsed.options.min_neighbours) == ((0, 1), None)
    assert [point.params.rel_tol for point in parsed.models["m"].points.values()] == [0.001]


def test_grids_go_one_at_a_time_or_in_full():
    entry = {"method": "deepwalk", "grid": {"walk_length": [140, 20, 50], "window": [2, 10]}}
    points = expand_model(entry, "m").points
    assert list(points) == ["walk_length=20", "window=2", "defaults", "walk_length=140"]
    assert points["window=2"].label == "walk_length=50, window=2"
    assert len(expand_model({**entry, "search": "full"}, "m").points) == 6


def test_folder_names_are_safe_and_distinct():
    values = ["../a b", "../a/b", "a,b", "A", "a", 1, "1", [1, 2], "1+2", "x" * 500]
    names = [folder_name({"k": value}) for value in values]
    assert len({name.lower() for name in names}) == len(values)
    assert all(re.fullmatch(r"k=[\w.+-]{1,140}", name) for name in names)
    assert folder_name({"layers": [500, 300], "alpha": 0.5, "p": 4.0}) == "alpha=0.5__layers=500+300__p=4"


def test_the_canonical_config_ignores_order_and_defaults_and_reads_back():
    short = config(
        model={"method": "node2vec", "epochs": 2, "grid": {"p": [4, 0.25], "q": [1]}}, seeds=[1, 0]
    )
    grid = {"q": [1], "p": [0.25, 4]}
    spelled = {
        "search": "one-at-a-time",
        "grid": grid,
        "window": 10,
        "p": 1,
        "epochs": 2,
        "method": "node2vec",
    }
    text = parse_config(short).as_yaml()
    assert parse_config(config({"min_count": 2}, spelled, seeds=[0, 1], exclusive=False)).as_yaml() == text
    assert runs(Plan(parse_config(yaml.safe_load(text)))) == runs(Plan(parse_config(short)))


def test_a_dataset_can_override_the_size_dependent_options():
    parsed = parse_config(config({"targets": 50}, targets=10, min_neighbours=3))
    assert (parsed.proximity_settings("d").targets, parsed.settings_of(reading.USE, "d").min_neighbours) == (
        50,
        3,
    )


def test_the_papers_config_has_its_grids():
    plan = Plan(parse_config(yaml.safe_load((ROOT / "config" / "paper.yaml").read_text())))
    points = {name: len(model.points) for name, model in plan.config.models.items()}
    assert points == {"deepwalk": 6, "node2vec": 5, "sdne_p": 1, "sdne_s": 1, "svd": 1}
    assert {json.loads(run["params"]).get("epochs", 100) for run in runs(plan)} == {100}


def test_the_example_study_shares_its_walks(shared, monkeypatch):
    monkeypatch.chdir(ROOT)
    plan = Plan(parse_config(yaml.safe_load((shared / "examples" / "study.yaml").read_text())))
    assert (len(runs(plan)), len(plan.walks)) == (6 + 5 + 2 + 1 + 1, 3 + 4)


def test_every_key_is_documented():
    manual = (ROOT / "docs" / "config.md").read_text() + (ROOT / "docs" / "formats.md").read_text()
    keys = {key for settings in (TopLevel, Labels, *KINDS.values()) for key in settings.model_fields}
    assert {key for key in keys if f"`{key}`" not in manual} == set()
