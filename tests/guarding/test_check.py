import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ortho_group, ttest_rel

import hopscope
from hopscope.cli.main import main
from hopscope.uses.guarding.regressions import Paired, compare_slices, node_slices
from tests.graphs import ring_world
from tests.guarding.shop import reasons

DENSE, VECTORS = ring_world(240)
CLASSES = hopscope.proximities(DENSE)
GROUPS = pd.Series([f"g{node % 8}" for node in range(240)])
LOWEST = np.argsort((DENSE > 0).sum(axis=1), kind="stable")[:60]


def check(baseline, candidate, **options):
    return hopscope.check(CLASSES, baseline, candidate, **{"groups": GROUPS} | options)


def reseeded(seed, noise=0.3):
    return VECTORS + noise * np.random.default_rng(seed).standard_normal(VECTORS.shape)


def with_noise(rows):
    noisy = VECTORS.copy()
    noisy[rows] = np.random.default_rng(1).standard_normal(noisy[rows].shape)
    return noisy


def statuses(result):
    return result.table.groupby("measure")["status"].first().to_dict()


@pytest.mark.parametrize("distance", ["cosine", "euclidean", "dot"])
def test_another_rotation_dimension_scale_and_precision_pass(distance):
    turned = 3 * np.pad(VECTORS, ((0, 0), (0, 5))) @ ortho_group.rvs(12, random_state=0)
    result = check(VECTORS, turned.astype(np.float16), distance=distance)
    assert (result.passed, result.moved) == (True, True)
    assert result.table["change"].abs().max() < 0.001
    assert result.table["overlap"].min() > 0.95


def test_the_figures_are_those_of_score_and_of_a_corrected_paired_test():
    candidate = reseeded(0, noise=1)
    old, new = (
        hopscope.score(CLASSES, vectors, permutations=0, bootstrap=0).nodes["placement"]
        for vectors in (VECTORS, candidate)
    )
    table = check(VECTORS, candidate).table.query("measure == 'placement'")
    assert list(table["by"]) == ["all"] + ["degree"] * 4 + ["group"] * 8
    interval = ttest_rel(new, old).confidence_interval(1 - 0.05 / 13)
    np.testing.assert_allclose(
        table.loc[0, ["baseline", "candidate", "low", "high"]].astype(float),
        [old.mean(), new.mean(), *interval],
    )


@pytest.mark.parametrize(
    ("rows", "place"), [(LOWEST, "lowest quarter"), (np.flatnonzero(GROUPS == "g3"), "g3")]
)
def test_noise_in_one_slice_fails_and_names_it(rows, place):
    result = check(VECTORS, with_noise(rows))
    assert not result
    assert result.worst_slice.startswith(place)
    assert place in reasons(result)["culprits"]["rows"][0]["slice"]
    assert place in result.verdict.decision.measure
    assert set(result.nodes["id"][:10].astype(int)) <= set(rows)


def test_every_broken_group_is_named_and_none_of_their_neighbours():
    places = np.arctan2(VECTORS[:, 1], VECTORS[:, 0]).argsort().argsort()
    groups = {node: [f"arc{place // 30}", f"row{node % 2}"] for node, place in enumerate(places)}
    result = check(VECTORS, with_noise(np.isin(places // 30, [1, 2, 5])), groups=groups)
    assert sorted(result.culprits) == ["arc1", "arc2", "arc5"]
    assert (result.table.query("by == 'group'")["status"] == "regressed").sum() > 3
    assert all(f"“{group}”" in result.verdict.certainty for group in result.culprits)
    assert "“arc0”" not in repr(result)
    assert "placement_fell" not in reasons(result)


def test_a_group_of_seven_fails_though_its_changes_scatter():
    rows = np.arange(7) * 33
    candidate = reseeded(1, 0.05)
    candidate[rows] = VECTORS[rows] * np.array([-1, -1, 1, 1, 1, 1, 1])[:, None]
    candidate[rows[2:]] += 3 * np.random.default_rng(0).standard_normal(VECTORS[rows[2:]].shape)
    result = check(VECTORS, candidate, groups=dict.fromkeys(rows, "documentary"), tolerance=0.1)
    assert result.table.set_index("slice")["high"]["documentary"] > 0
    assert (result.passed, result.culprits) == (False, ["documentary"])


def test_a_failed_check_lists_falls_even_beside_greater_rises():
    rows = np.flatnonzero(GROUPS == "g3")
    baseline, candidate = VECTORS.copy(), with_noise(rows)
    baseline[GROUPS == "g5"] *= -1
    result = check(baseline, candidate)
    assert not result
    assert set(result.nodes["id"][:10].astype(int)) <= set(rows)


def test_a_few_long_vectors_do_not_blur_the_placement_by_dot_product():
    stretched = VECTORS * np.where(np.arange(240) % 80, 1, 300)[:, None]
    old, new = (check(one, one, distance="dot").table["baseline"][0] for one in (VECTORS, stretched))
    assert new > 0.9 * old


def test_a_two_sided_graph_is_checked_on_held_out_edges():
    edges = pd.DataFrame(np.argwhere(DENSE), columns=["source", "target"])
    test, train = edges.iloc[::10], edges.drop(index=edges.index[::10])
    options = {"bipartite": True, "side": "item"}
    result = hopscope.check(train, VECTORS, with_noise(np.arange(120)), test=test, **options)
    assert statuses(result) == {"placement": "regressed", "ndcg": "regressed", "vectors": "ok"}
    alone = hopscope.evaluate(
        train, test, {"old": VECTORS}, graph=True, prior=0, baselines={}, **options
    ).table
    assert result.table.set_index("measure")["baseline"]["ndcg"] == pytest.approx(alone["ndcg"][0])
    top = hopscope.export(train, VECTORS, graph=True, **options).top(20)
    listed = hopscope.evaluate(
        train, test, lists={"top": top}, graph=True, bipartite=True, baselines={}
    ).table
    assert listed["ndcg"][0] == pytest.approx(alone["ndcg"][0])


def test_swapped_rows_fail_overall_and_show_each_others_neighbours():
    swapped, rows = VECTORS.copy(), np.random.default_rng(0).permutation(240)[:12]
    swapped[rows] = VECTORS[np.roll(rows, 1)]
    result = check(VECTORS, swapped, names={i: f"n{i}" for i in range(240)})
    assert (result.passed, result.worst_slice) == (False, None)
    units = VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
    first = result.nodes.iloc[0]
    assert first["old_neighbours"] == [f"n{i}" for i in np.argsort(-units @ units[int(first["id"])])[1:11]]
    assert first["overlap"] == 0
    assert check(swapped, VECTORS), "an improvement is no regression"
    assert check(VECTORS, swapped, tolerance=0.5)


def test_several_baselines_set_the_tolerance_from_their_noise():
    quiet, noisy = ([reseeded(seed, noise) for seed in range(3)] for noise in (0.01, 1))
    assert check(quiet, VECTORS).table["tolerance"][0] == 0.01
    assert check(noisy, VECTORS).table["tolerance"][0] > 0.02
    assert all(check(noisy, reseeded(seed, 1)) for seed in range(3, 13))
    slightly_worse = reseeded(3, 0.28)
    assert check(VECTORS, slightly_worse)
    assert not check(quiet, slightly_worse)


def test_a_slice_that_moves_as_a_whole_between_seeds_gets_a_wider_tolerance():
    random = np.random.default_rng(0)
    slices = node_slices(np.ones(400), pd.Series(["steady", "moving"] * 200))
    values = 0.8 + 0.04 * random.standard_normal((4, 400))
    values[:, 1::2] += np.array([[0], [0.03], [-0.03], [-0.05]])
    several, one = (
        compare_slices([Paired("placement", rows, values[3], slices)], None)
        for rows in (values[:3], values[:1])
    )
    assert set(several["status"]) == {"ok"}
    assert one.set_index("slice")["status"]["moving"] == "undecided"


def test_one_baseline_cannot_tell_a_community_that_moved_but_tells_a_fault():
    moved, rows = reseeded(1), np.flatnonzero(GROUPS == "g3")
    moved[rows] = reseeded(1, 0.9)[rows]
    result = check(reseeded(0), moved)
    assert (result.outcome, result.verdict.model) == ("undecided", None)
    assert reasons(result)["one_baseline"]["rows"][0]["slice"] == "g3"
    assert check([reseeded(seed) for seed in (0, 2, 3)], moved).outcome == "failed"
    moved[rows] = with_noise(rows)[rows]
    assert check(reseeded(0), moved).culprits == ["g3"]


def test_a_broken_baseline_is_refused_rather_than_widening_the_tolerance():
    with pytest.raises(hopscope.InputError, match="seeds of one model"):
        check([VECTORS, reseeded(0), with_noise(np.arange(240))], VECTORS)


def test_a_pass_against_noise_says_that_it_means_nothing():
    noise = with_noise(np.arange(240))
    assert "baseline_at_chance" in reasons(check(noise, noise))


def test_a_tiny_group_is_unsure_rather_than_failed():
    result = check(VECTORS, with_noise([5]), groups={5: "alone"})
    assert result
    assert result.table.set_index("slice")["status"]["alone"] == "unsure"
    assert [row["slice"] for row in reasons(result)["unsure"]["rows"]] == ["alone"]


def test_lost_and_zeroed_vectors_fail_unless_allowed():
    candidate = pd.DataFrame(VECTORS.copy()).drop(index=7)
    candidate.loc[9] = 0
    result = check(VECTORS, candidate)
    assert (result.passed, result.lost) == (False, ["7", "9"])
    assert statuses(result) == {"placement": "ok", "vectors": "regressed"}
    assert check(VECTORS, candidate, max_lost=0.01)


def test_new_nodes_pass_and_their_placement_is_told():
    result = check(pd.DataFrame(VECTORS).iloc[20:], with_noise(np.arange(20)))
    assert result
    assert len(result.nodes) == 220
    assert reasons(result)["new_items"] == {"count": 20}
    assert abs(reasons(result)["new_misplaced"]["new"]) < 0.3
    assert "new_misplaced" not in reasons(check(pd.DataFrame(VECTORS).iloc[20:], VECTORS))


@pytest.mark.parametrize(("index", "lost"), [(range(1, 241), 1), ([f"x{i}" for i in range(240)], 240)])
def test_other_ids_are_a_regression_not_an_error(index, lost):
    with pytest.warns(UserWarning, match="not in the graph"):
        result = check(VECTORS, pd.DataFrame(VECTORS, index=list(index)))
    assert (result.passed, len(result.lost)) == (False, lost)
    assert "lost" in repr(result)
    assert "lost" in result.to_markdown()


@pytest.mark.parametrize("value", [0, 1])
def test_a_collapsed_candidate_fails(value):
    result = check(VECTORS, np.full_like(VECTORS, value))
    assert not result
    assert ("collapsed" if value else "lost") in reasons(result)


def test_sampled_targets_still_see_every_lost_vector():
    result = hopscope.check(DENSE, VECTORS, pd.DataFrame(VECTORS).iloc[10:], targets=20)
    assert len(result.lost) == 10
    assert len(result.nodes) <= 20


def test_a_list_of_rows_is_one_baseline():
    assert check(VECTORS.tolist(), VECTORS).table["tolerance"][0] == 0.02


def test_held_out_edges_show_a_fall_that_placement_misses():
    edges = pd.DataFrame(np.argwhere(np.triu(DENSE)), columns=["source", "target"])
    test, train = edges.iloc[::10], edges.drop(index=edges.index[::10])
    marks = np.zeros((240, len(test)))  # these draw the ends of each held-out edge together
    marks[test["source"], range(len(test))] = marks[test["target"], range(len(test))] = 0.5
    knowing = np.hstack([VECTORS, marks])
    result = hopscope.check(train, knowing, VECTORS, test=test, k=2)
    assert statuses(result) == {"placement": "ok", "ndcg": "regressed", "vectors": "ok"}
    alone = hopscope.evaluate(train, test, {"old": knowing}, k=2, graph=True, prior=0, baselines={}).table
    assert result.table.set_index("measure")["baseline"]["ndcg"] == pytest.approx(alone["ndcg"][0])


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(np.argwhere(np.triu(DENSE)), columns=["source", "target"]).to_csv("g.csv", index=False)
    names = [f"<b>@n{node}|*" for node in range(240)]
    pd.DataFrame({"id": range(240), "name": names, "group": GROUPS}).to_csv("labels.csv", index=False)
    for seed in range(4):
        np.save(f"seed{seed}.npy", reseeded(seed))
    np.save("bad.npy", with_noise(np.flatnonzero(GROUPS == "g3")))
    return tmp_path


def run(capsys, line):
    status = main(["check", *line.split()])
    return status, *capsys.readouterr()


def test_the_command_exits_with_0_or_3(files, capsys):
    status, out, _ = run(capsys, "g.csv seed[012].npy seed3.npy")
    assert (status, out[:6]) == (0, "Passed")
    assert all(f"seed{seed}.npy" in out for seed in range(4))
    assert len(out.splitlines()) <= 25
    status, out, _ = run(capsys, "g.csv seed0.npy bad.npy --labels labels.csv --format json")
    record = json.loads(out)
    assert (status, record["passed"], record["worst_slice"]) == (3, False, "g3")
    assert record["most_changed"][0]["new_neighbours"][0].startswith("<b>@n")
    status, out, _ = run(capsys, "g.csv seed0.npy bad.npy --format csv")
    assert (status, out.splitlines()[1].split(",")[:2]) == (3, ["placement", "all"])


def test_names_stay_text_in_markdown_and_in_the_report(files, capsys):
    status, out, _ = run(
        capsys, "g.csv seed0.npy bad.npy --labels labels.csv --format markdown --report r.html"
    )
    page = (files / "r.html").read_text()
    assert status == 3
    assert r"\<b\>@<!-- -->n" in out
    assert not any(mark in out for mark in ("<b>", "@n"))
    assert "&lt;b&gt;@n" in page
    assert "<b>@n" not in page
    assert "“g3”" in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("g.csv seed*.npy seed3.npy", "among the baselines"),
        ("g.csv seed0.npy seed*.npy", "matches 4 files"),
        ("g.csv seed0.npy bad.npy --tolerance -1", "--tolerance"),
        ("g.csv seed0.npy bad.npy --report seed1.npy", "should end in .html"),
        ("g.csv seed0.npy bad.npy --given g.csv", "--given goes with"),
    ],
)
def test_an_error_exits_with_1(files, capsys, line, message):
    status, _, err = run(capsys, line)
    assert status == 1
    assert message in err


def test_baskets_check_retrieval_and_the_items_without_an_edge(files, capsys):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"basket": np.repeat(np.arange(600), 8)})
    rows["item"] = (rows["basket"] + random.integers(0, 14, len(rows))) % 240
    rows = rows.drop_duplicates()
    rows.iloc[::5].to_csv("test.csv", index=False)
    train = pd.concat([rows.drop(index=rows.index[::5]), pd.DataFrame({"basket": [0], "item": [999]})])
    train.to_csv("train.csv", index=False)
    old = pd.DataFrame(VECTORS[[*range(240), 0]], index=[*range(240), 999]).add_prefix("x").rename_axis("id")
    old.to_csv("old.csv")
    old.drop(index=999).to_csv("new.csv")
    status, out, _ = run(capsys, "--baskets train.csv old.csv new.csv --test test.csv --format json")
    record = json.loads(out)
    assert (status, record["lost"]) == (3, ["999"])
    assert [row["status"] for row in record["slices"][-2:]] == ["ok", "regressed"]
    assert record["slices"][-2]["measure"] == "ndcg"
