"""Each awkward graph or file of vectors is read like its clean twin, or refused until an option is set."""

import json
import warnings
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.io
from scipy import sparse

from hopscope.config.datasets import EdgesDataset
from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.core.table_options import TableOptions
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.io.graphs.whole import read_whole_edges
from hopscope.io.tables import cells
from hopscope.io.vectors.matching import match
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.readers import read_vectors
from hopscope.models import file
from hopscope.models.base import Training
from hopscope.pipeline.inputs import read_edges
from hopscope.pipeline.training import read_model_files, train
from tests.commands import load

RANDOM = np.random.default_rng(0)
SIZE = 60
EDGES = RANDOM.permutation(list(nx.planted_partition_graph(4, 15, 0.5, 0.02, seed=1).edges))
EDGES = RANDOM.permuted(EDGES, axis=1)
WEIGHTS = RANDOM.integers(1, 9, len(EDGES)) + 0.5
MATRIX = sparse.coo_array((WEIGHTS, EDGES.T), shape=(SIZE, SIZE))
MATRIX = MATRIX + MATRIX.T
VECTORS = np.linalg.svd(MATRIX.toarray())[0][:, :4].astype(np.float32)
NAMES = [f"node {chr(97 + i % 26)}{chr(97 + i // 26)}" for i in range(SIZE)]

CLICKS = np.argwhere(RANDOM.random((25, 40)) < 0.3)
USERS, ITEMS = (RANDOM.normal(size=(count, 3)).astype(np.float32) for count in (25, 40))


@pytest.fixture(autouse=True)
def _clean_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("graph.txt", *EDGES.T, WEIGHTS)
    save("named.csv", *np.array(NAMES)[EDGES.T], WEIGHTS, top="source,target,weight\n", joint=",")
    np.save("vectors.npy", VECTORS)


def save(name, *columns, top="", joint=" "):
    Path(name).write_text(
        top + "".join(joint.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
    )


def save_word2vec(name, ids, values):
    save(name, ids, *values.T, top=f"{len(values)} {values.shape[1]}\n")


def loaded(command):
    return load(*command.split())


def edges_of(network, node=str):
    entries = network.adjacency.tocoo()
    ids = list(map(node, network.ids))
    return {(ids[i], ids[j]): w for i, j, w in zip(entries.row, entries.col, entries.data, strict=True)}


def assert_clean(command, node=int, weighted=True):
    """`node` gives the number of an id."""
    found = loaded(command)
    expected = edges_of(as_network(MATRIX if weighted else MATRIX > 0), int)
    assert edges_of(found.network, node) == expected
    (matched,) = found.embeddings.values()
    np.testing.assert_allclose(matched.values, VECTORS[list(map(node, found.network.ids))], atol=1e-7)


def assert_sides(network, matched, side, first=0):
    pairs = {(f"user:{user + first}", f"item:{item + first}") for user, item in CLICKS}
    assert set(edges_of(network)) == pairs | {pair[::-1] for pair in pairs}
    for node, row in zip(network.ids, matched.values, strict=True):
        own, number = node.split(":")
        vector = {"user": USERS, "item": ITEMS}[own][int(number) - first]
        np.testing.assert_allclose(row, vector if side in (own, "both") else np.nan, rtol=1e-6)


def assert_loads_sides(command, side, first=0):
    found = loaded(f"{command} --side {side}")
    assert_sides(found.network, *found.embeddings.values(), side, first)


@pytest.mark.parametrize("top", ["user_id,item_id\n", "CustomerID,StockCode\n", "author,paper\n", ""])
def test_two_sides_whose_ids_overlap(top):
    save("clicks.csv", *CLICKS.T + 1, top=top, joint=",")
    save_word2vec("items.emb", range(1, 41), ITEMS)
    with pytest.raises(InputError, match="`bipartite`"):
        loaded("clicks.csv items.emb")
    with pytest.raises(InputError, match=r"25 users .* 40 items .*\n.*--side"):
        loaded("clicks.csv items.emb --bipartite")
    with pytest.raises(InputError, match="is for a two-sided graph"):
        loaded("clicks.csv items.emb --no-bipartite --side item")
    assert_loads_sides("clicks.csv items.emb --bipartite", "item", first=1)
    assert len(loaded("clicks.csv items.emb --no-bipartite").network.ids) == 40


@pytest.mark.parametrize("top", ["user,friend\n", "user_a,user_b\n", "item1,item2\n", "paper,article\n", ""])
def test_one_kind_of_node_is_not_taken_for_two(top):
    save("links.csv", *EDGES.T, top=top, joint=",")
    assert_clean("links.csv vectors.npy", weighted=False)


@pytest.mark.parametrize("side", ["user", "item", "both"])
def test_a_model_of_users_and_items(side):
    clicks = sparse.csr_array((np.ones(len(CLICKS)), CLICKS.T))
    save("clicks.txt", *CLICKS.T)
    sparse.save_npz("clicks.npz", clicks)
    scipy.io.mmwrite("clicks.mtx", clicks)
    np.savez("als.npz", user_factors=USERS, item_factors=ITEMS, factors=3)
    for graph in ("clicks.txt", "clicks.npz", "clicks.mtx"):
        assert_loads_sides(f"{graph} als.npz --bipartite", side)

    network = read_edges([Path("clicks.txt")], EdgesDataset(kind="edges", path="clicks.txt", bipartite=True))
    params = file.Params(path="als.npz", side=side)
    trained = train(
        "file", params, Training(network, 0, vectors=read_model_files(params, "mine", ["als.npz"])[0])
    )
    assert_sides(network, SimpleNamespace(values=trained.vectors), side)

    model = SimpleNamespace(user_factors=USERS, item_factors=ITEMS)
    for graph in (clicks, pd.DataFrame(CLICKS, columns=["user", "item"])):
        network = as_network(graph, bipartite=True)
        assert_sides(network, match(network, as_vectors(model, side=side)), side)


def test_konect_says_that_it_has_two_sides_and_the_vectors_count_on():
    save("out.clubs", *CLICKS.T + 1, top="% bip unweighted\n% 300 25 40\n")
    save_word2vec("all.emb", range(65, 0, -1), np.vstack([USERS, ITEMS])[::-1])
    assert_loads_sides("out.clubs all.emb", "both", first=1)
    save_word2vec("short.emb", range(1, 41), ITEMS)
    with pytest.raises(InputError, match="user:3"):
        loaded("out.clubs short.emb --side both")


def test_one_array_of_several():
    np.savez("als.npz", user_factors=USERS, item_factors=VECTORS)
    with pytest.raises(InputError, match=r"item_factors \(60 rows\).*\n.*--array item_factors"):
        loaded("graph.txt als.npz")
    assert_clean("graph.txt als.npz --array item_factors")


@pytest.mark.parametrize(
    ("order", "told"),
    [
        (pd.unique(EDGES.ravel()), "first appear"),
        (np.argsort(np.arange(SIZE).astype(str)), "sorted as text"),
    ],
)
def test_another_order_of_the_rows_is_refused(order, told):
    relabelled = np.random.default_rng(1).permutation(SIZE) if "text" in told else np.arange(SIZE)
    save("graph.txt", *relabelled[EDGES].T)
    np.save("rows.npy", VECTORS[np.argsort(relabelled)][order])
    with pytest.raises(InputError, match=told):
        loaded("graph.txt rows.npy")
    assert not loaded("graph.txt rows.npy --trust-ids").embeddings["rows"].notes
    save("ids.txt", order)
    assert not loaded("graph.txt rows.npy --ids ids.txt").embeddings["rows"].notes


def test_rows_in_the_order_of_a_networkx_graph_are_refused():
    graph = nx.Graph(EDGES.tolist())
    with pytest.raises(InputError, match="first appear"):
        match(as_network(graph), as_vectors(VECTORS[list(graph)]))


@pytest.mark.parametrize("seed", range(10))
def test_no_order_is_suggested_for_vectors_that_are_merely_poor(seed):
    network, random = read_graph(["graph.txt"]), np.random.default_rng(seed)
    for values in (random.normal(size=(SIZE, 2)), VECTORS + random.normal(0, 0.03 * seed, VECTORS.shape)):
        assert not match(network, as_vectors(values)).notes


def test_matrix_market_beside_ids_from_one():
    scipy.io.mmwrite("graph.mtx", MATRIX)
    save_word2vec("one.emb", range(1, SIZE + 1), VECTORS)
    with pytest.raises(InputError, match=r"Matrix Market.*--one-based"):
        loaded("graph.mtx one.emb --allow-missing")
    for vectors in ("one.emb", "vectors.npy"):
        assert_clean(f"graph.mtx {vectors} --one-based", lambda node: int(node) - 1)
    dataset = EdgesDataset(kind="edges", path="graph.mtx", one_based=True)
    assert read_edges([Path("graph.mtx")], dataset).ids[[0, -1]].tolist() == ["1", "60"]


@pytest.mark.parametrize("first", [0, 1])
def test_rows_without_ids_and_a_node_without_edges(first):
    save("gap.txt", *(EDGES + (EDGES >= 17) + first).T, WEIGHTS)
    np.save("rows.npy", np.insert(VECTORS, 17, 1, axis=0))
    with pytest.raises(InputError, match=rf"in no edge: {17 + first}\. .*--first-id {first}"):
        loaded("gap.txt rows.npy")
    assert_clean(f"gap.txt rows.npy --first-id {first}", lambda n: int(n) - first - (int(n) - first > 17))


SHUFFLED = RANDOM.permutation(SIZE)


@pytest.mark.parametrize(
    ("name", "columns", "top", "joint"),
    [
        ("entities.tsv", [range(SIZE), NAMES], "", "\t"),
        ("entity2id.txt", [np.array(NAMES)[SHUFFLED], SHUFFLED], "60\n", "\t"),
        ("metadata.tsv", [NAMES, ["A", "B"] * 30, [3] * 60], "name\tcommunity\tdegree\n", "\t"),
        ("titled.csv", [NAMES, [3] * 60], "My nodes,\n,\nname,degree\n", ","),
        ("pandas.csv", [range(SIZE), NAMES], ",0\n", ","),
        ("ids.csv", [SHUFFLED, np.array(NAMES)[SHUFFLED]], "row;artist\n", ";"),
    ],
)
def test_ids_as_a_table(name, columns, top, joint):
    save(name, *columns, top=top, joint=joint)
    assert_clean(f"named.csv vectors.npy --ids {name}", NAMES.index)


def test_ids_in_other_formats_and_among_several_columns():
    Path("ids.json").write_text(json.dumps({NAMES[row]: int(row) for row in SHUFFLED}))
    assert_clean("named.csv vectors.npy --ids ids.json", NAMES.index)
    table = pd.DataFrame({"title": [name.upper() for name in NAMES], "code": NAMES})
    table.to_parquet("ids.parquet")
    table.to_csv("ids.csv", index=False)
    table.to_excel("ids.xlsx", index=False)
    for name in ("ids.parquet", "ids.csv", "ids.xlsx"):
        with pytest.raises(InputError, match="--ids-column"):
            loaded(f"named.csv vectors.npy --ids {name}")
        assert_clean(f"named.csv vectors.npy --ids {name} --ids-column code", NAMES.index)
    params = file.Params(path="-", ids_column="code")
    assert read_vectors("vectors.npy", params, ids_path="ids.csv").ids.tolist() == NAMES


@pytest.mark.parametrize("spelling", ["Node {}", "Smith, Ann {}", "{}; or, The Whale"])
def test_whole_ids_may_hold_separators(spelling):
    ids = list(map(spelling.format, range(SIZE)))
    save("ids.txt", ids)
    assert read_vectors("vectors.npy", ids_path="ids.txt").ids.tolist() == ids


RELATIONS = RANDOM.integers(0, 4, len(EDGES))
TIMES = np.sort(RANDOM.integers(0, 10**6, len(EDGES)))


@pytest.mark.parametrize(
    ("columns", "top", "flags"),
    [
        ((EDGES[:, 0], RELATIONS, EDGES[:, 1]), "", "--source 0 --target 2"),
        ((EDGES[:, 0], np.array(list("abcd"))[RELATIONS], EDGES[:, 1]), "", "--source 0 --target 2"),
        ((EDGES[:, 0], RELATIONS, EDGES[:, 1]), "subject\tpredicate\tobject\n", "--source 0 --target 2"),
        ((RELATIONS, *EDGES.T), "", "--source 1 --target 2"),
        ((TIMES, *EDGES.T), "", "--source 1 --target 2"),
        ((range(len(EDGES)), *EDGES.T), "", "--source 1 --target 2"),
    ],
)
def test_a_column_that_is_no_end_of_an_edge(columns, top, flags):
    save("triples.tsv", *columns, top=top, joint="\t")
    with pytest.raises(InputError, match="relation of a triple"):
        loaded("triples.tsv vectors.npy")
    with pytest.raises(InputError, match="relation of a triple"):
        as_network(pd.DataFrame(dict(enumerate(columns))))
    assert_clean(f"triples.tsv vectors.npy {flags} --weight none", weighted=False)


def test_a_relation_between_named_ends_is_no_weight():
    save("triples.txt", EDGES[:, 0], RELATIONS, EDGES[:, 1])
    with pytest.raises(InputError, match="could number the relations"):
        loaded("triples.txt vectors.npy --source 0 --target 2")
    save("triples.txt", EDGES[:, 0], RELATIONS, EDGES[:, 1], top="head relation tail\n")
    assert_clean("triples.txt vectors.npy", weighted=False)


@pytest.mark.parametrize(
    "times", [TIMES, RANDOM.permutation(TIMES - TIMES[0]), (TIMES - TIMES[0]) / 7, 1990 + RELATIONS]
)
def test_times_are_no_weights(times):
    save("messages.txt", *EDGES.T, times)
    with pytest.raises(InputError, match="looks like a timestamp"):
        loaded("messages.txt vectors.npy")
    assert_clean("messages.txt vectors.npy --weight none", weighted=False)
    assert read_graph(["messages.txt"], weight=2).adjacency.max() == times.max()


@pytest.mark.parametrize("counts", [np.sort(RANDOM.zipf(1.5, len(EDGES))), RELATIONS + 1, np.sort(WEIGHTS)])
def test_counts_are_weights_even_when_sorted(counts):
    save("counts.txt", *EDGES.T, counts)
    network = read_graph(["counts.txt"])
    assert (network.adjacency.sum(), network.notes) == (2 * counts.sum(), ())


def test_a_named_time_is_kept_and_is_no_weight():
    save("dated.txt", *EDGES.T, TIMES, WEIGHTS)
    assert edges_of(read_graph(["dated.txt"], time=2)) == edges_of(read_graph(["graph.txt"]))
    _, table, times = read_whole_edges(["dated.txt"], TableOptions(), time=2)
    np.testing.assert_array_equal(table.iloc[:, :3].astype(float), np.column_stack([EDGES, WEIGHTS]))
    np.testing.assert_array_equal(times, TIMES)


def test_the_default_header_of_pandas():
    pd.DataFrame({0: EDGES[:, 0], 1: EDGES[:, 1], 2: WEIGHTS}).to_csv("edges.csv", index=False)
    assert_clean("edges.csv vectors.npy")
    pd.DataFrame(EDGES).to_csv("pairs.csv", index=False)
    with pytest.raises(InputError, match="--header"):
        read_graph(["pairs.csv"])
    assert_clean("pairs.csv vectors.npy --header", weighted=False)


def test_row_names_from_r():
    rows = [f'"{row}"' for row in range(1, len(EDGES) + 1)]
    save("edges.txt", rows, *EDGES.T, WEIGHTS, top='"from" "to" "weight"\n')
    save("rows.txt", [f'"{node}"' for node in SHUFFLED], *VECTORS[SHUFFLED].T, top='"V1" "V2" "V3" "V4"\n')
    assert_clean("edges.txt rows.txt")


def test_placeholders_among_the_ends():
    text = Path("named.csv").read_text()
    Path("holes.csv").write_text(f"{text}#N/A,{NAMES[0]},1\n{NAMES[1]},unknown,1\n")
    np.savez("named.npz", ids=NAMES, vectors=VECTORS)
    assert_clean("holes.csv named.npz --missing unknown", NAMES.index)


def test_folders_of_parts():
    tables = {
        "edges": pd.read_csv("graph.txt", sep=" ", names=["src", "dst", "weight"]),
        "factors": pd.DataFrame({"id": range(SIZE), "features": list(VECTORS)}),
    }
    for name, table in tables.items():
        Path(name).mkdir()
        Path(name, "_SUCCESS").touch()
        Path(name, ".part-0.parquet.crc").write_bytes(b"crc\0")
        for part in range(2):
            table[part::2].to_parquet(f"{name}/part-{part}.snappy.parquet", index=False)
    assert_clean("edges factors")
    params = file.Params(path="factors")
    vectors = read_model_files(params, "mine", list(params.input_files("mine").values()))[0]
    np.testing.assert_array_equal(vectors.values, VECTORS[vectors.ids.astype(int)])
    assert len(vectors.ids) == SIZE


def test_edge_index():
    index = np.hstack([EDGES.T, EDGES.T[::-1]])
    np.save("edge_index.npy", index)
    np.savez("data.npz", edge_index=index, edge_weight=np.tile(WEIGHTS, 2))
    assert_clean("edge_index.npy vectors.npy", weighted=False)
    assert_clean("data.npz vectors.npy")
    with_gap = as_network(index + (index >= 17))
    assert match(with_gap, as_vectors(np.arange(61.0)[:, None])).values[:, 0].tolist() == list(
        map(int, with_gap.ids)
    )
    np.savetxt("edge_index.txt", index, fmt="%d")
    with pytest.raises(InputError, match="edge_index"):
        read_graph(["edge_index.txt"])


def test_graphs_inside_nodes():
    inner = (
        '<node id="g"><graph><node id="c"/><node id="h"><graph><edge source="c" target="d"/></graph></node>'
    )
    graph = f'<graph>{inner}<edge source="b" target="c"/></graph></node><edge source="a" target="b"/></graph>'
    document = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{}</graphml>'
    Path("nested.graphml").write_text(document.format(graph))
    assert {"".join(sorted(pair)) for pair in edges_of(read_graph(["nested.graphml"]))} == {"ab", "bc", "cd"}
    Path("two.graphml").write_text(document.format(graph * 2))
    with pytest.raises(InputError, match="holds 2 graphs"):
        read_graph(["two.graphml"])


def test_bare_floats():
    VECTORS.tofile("verse.bin")
    with pytest.raises(InputError, match=r"bare float32.*\n.*--raw-dimensions"):
        loaded("graph.txt verse.bin")
    assert_clean("graph.txt verse.bin --raw-dimensions 4")
    RANDOM.normal(size=(SIZE, 4)).tofile("doubles.bin")
    with pytest.raises(InputError, match="bare float64"):
        loaded("graph.txt doubles.bin")
    for command in ("verse.bin --raw-dimensions 7", "doubles.bin --raw-dimensions 4"):
        with pytest.raises(InputError, match=r"is not bare float32|bare float64"):
            loaded(f"graph.txt {command}")


@pytest.mark.parametrize("top", ["", "60 4\n", "id a b c d\n"])
def test_a_unicode_minus_is_named(top):
    save("rows.txt", range(SIZE), *VECTORS.T, top=top)
    Path("rows.txt").write_text(Path("rows.txt").read_text().replace("-", "\u2212"))
    with pytest.raises(InputError, match="Unicode minus"):
        read_vectors("rows.txt")


def test_tensors_that_need_gradients():
    import torch

    rows = [torch.tensor(row, requires_grad=True) for row in VECTORS]
    with warnings.catch_warnings(action="error"):
        for vectors in (rows, tuple(rows), [list(row) for row in rows]):
            np.testing.assert_array_equal(as_vectors(vectors).values, VECTORS)


def test_a_column_too_long_for_plain_arrow_strings(monkeypatch):
    monkeypatch.setattr(cells, "MAX_STRING_BYTES", 10)
    column = cells.joined([pa.array(["1,5", "2"]), pa.array(["3"])], "here")
    assert cells.as_text(column, "here").type == pa.large_string()
    save("commas.csv", *EDGES.T, [str(weight).replace(".", ",") for weight in WEIGHTS], joint=";")
    assert_clean("commas.csv vectors.npy")


def test_a_row_of_sums_is_no_vector():
    save("rows.txt", [*range(SIZE), "Total"], *np.vstack([VECTORS, VECTORS.sum(axis=0)]).T)
    assert read_vectors("rows.txt").ids.tolist() == list(map(str, range(SIZE)))


def test_ids_that_look_alike_in_the_two_columns():
    save("edges.csv", ["a\u00a0b", "c"], ["c", "a b"], top="source,target\n", joint=",")
    with listening() as notes:
        read_graph(["edges.csv"])
    assert "look alike" in notes[0]
