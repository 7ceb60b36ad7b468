"""Vectors as recommender teams keep them: in databases, safetensors, packed bits, and with reserved rows."""

import json
from contextlib import nullcontext
from functools import partial

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.table_options import VectorOptions
from hopscope.io.naming import named_inputs
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.readers import read_vectors

VALUES = np.random.default_rng(0).integers(-400, 400, (12, 24)) / 64  # exact in every type that is tried
IDS = [f"B{number}x" for number in range(100, 112)]
PADDED = np.vstack([np.zeros(24), VALUES, np.ones(24)])


def assert_clean(vectors, ids=IDS):
    assert vectors.ids.tolist() == ids
    np.testing.assert_array_equal(vectors.values, VALUES)


@pytest.mark.parametrize(
    "spell",
    [
        lambda row: json.dumps(row.tolist(), separators=(",", ":")),
        lambda row: "{" + ",".join(map(str, row)) + "}",
        lambda row: " ".join(map(str, row)),
        lambda row: "|".join(map(str, row)),
        lambda row: str(list(row.astype(np.float32))),
        lambda row: repr(row.astype(np.float32)),
        str,
    ],
)
def test_a_whole_vector_in_one_cell(tmp_path, spell):
    frame = pd.DataFrame({"item_id": IDS, "title": "A b", "price": 1.5, "embedding": map(spell, VALUES)})
    frame.to_csv(tmp_path / "items.csv", index=False)
    frame.to_parquet(tmp_path / "items.parquet")
    for vectors in (*(read_vectors(path) for path in tmp_path.iterdir()), as_vectors(frame)):
        assert_clean(vectors)
        assert "'title', 'price'" in vectors.notes[0]


def test_long_arrays_that_numpy_wrapped_over_many_lines(tmp_path):
    values = np.tile(VALUES, 32)
    pd.DataFrame({"id": IDS, "embedding": list(values)}).to_csv(tmp_path / "items.csv", index=False)
    np.testing.assert_array_equal(read_vectors(tmp_path / "items.csv").values, values)


def test_postgres_own_format_has_tabs_and_no_header(write):
    text = "".join(f"{name}\t{json.dumps(row.tolist())}\n" for name, row in zip(IDS, VALUES, strict=True))
    assert_clean(read_vectors(write(text, "items.txt")))


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("[0.1,0.2]", "line 3.* 2 numbers"),
        ("", "line 3.* has 0 numbers"),
        ("[0.1 ... 0.3]", "printed with"),
        ("[0.1,x,0.3]", "'x'"),
    ],
)
def test_a_cell_that_is_no_whole_vector_is_named(write, cell, message):
    with pytest.raises(InputError, match=message):
        read_vectors(write(f'id,embedding\n1,"[0.1,0.2,0.3]"\n2,"{cell}"\n3,"[0.1,0.2,0.4]"\n'))


def test_array_chooses_between_columns_of_whole_vectors(write):
    path = write('id,text,image\n1,"[0.1,0.2]","[1.5,2.5]"\n2,"[0.3,0.4]","[3.5,4.5]"\n')
    with pytest.raises(InputError, match="--array"):
        read_vectors(path)
    assert read_vectors(path, VectorOptions(array="image")).values.tolist() == [[1.5, 2.5], [3.5, 4.5]]


@pytest.mark.parametrize("name", ["items.safetensors", "items.bin"])
@pytest.mark.parametrize("raw_dimensions", [None, 24])
def test_safetensors_are_read_whatever_they_are_called(tmp_path, name, raw_dimensions):
    save_file({"item.weight": VALUES.astype(np.float16), "bias": np.ones(3)}, tmp_path / name)
    vectors = read_vectors(tmp_path / name, VectorOptions(raw_dimensions=raw_dimensions))
    np.testing.assert_array_equal(vectors.values, VALUES)


def test_safetensors_of_bfloat16(write):
    header = json.dumps({"e": {"dtype": "BF16", "shape": [1, 2], "data_offsets": [0, 4]}}).encode().ljust(640)
    content = len(header).to_bytes(8, "little") + header + b"\xc0\x3f\x00\xc0"
    assert content.startswith(b"\x80\x02")  # as a pickle does
    assert read_vectors(write(content, "e.safetensors")).values.tolist() == [[1.5, -2]]


NOISE = np.random.default_rng(0).normal(size=(12, 24))
FLOATS = VALUES.astype("<f4")
SIZE = np.array([24], "<i4").view("<f4")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (np.hstack([np.tile(SIZE, (12, 1)), FLOATS]).tobytes(), "length before each row"),
        (np.hstack([np.tile(SIZE / 6, (12, 1)), FLOATS[:, :4]]).tobytes(), "length before each row"),
        ((b"\x18\0\0\0" + bytes(range(100, 124))) * 12, "length before each row"),
        (np.array([12, 24], "<i4").tobytes() + FLOATS.tobytes(), "starts with a header"),
        (b"\x89HDF\r\n\x1a\n".ljust(96, b"\0") + FLOATS.tobytes(), "is an HDF5 file"),
        (b"IxFI\x18\0\0\0".ljust(96, b"\0") + FLOATS.tobytes(), "is a faiss index"),
        (pd.DataFrame(VALUES).to_parquet(), "is a parquet table"),
        (NOISE.tobytes(), "bare float64"),
        (NOISE.astype("<f2").tobytes(), "bare float16"),
        ((NOISE.astype("<f4").view("<u4") >> 16).astype("<u2").tobytes(), "bare b?float16"),
    ],
    ids=[
        "fvecs",
        "short fvecs",
        "bvecs",
        "fbin",
        "hdf5",
        "faiss",
        "parquet",
        "float64",
        "float16",
        "bfloat16",
    ],
)
def test_other_bytes_are_never_taken_for_bare_float32(write, content, message):
    for raw_dimensions in (None, 24, 25):
        with pytest.raises(InputError, match=message):
            read_vectors(write(content, "items.bin"), VectorOptions(raw_dimensions=raw_dimensions))


def test_true_float32_of_any_scale_is_read(write):
    for values in (NOISE, NOISE * 1e-4, NOISE.round(2), np.sign(NOISE) / 10, NOISE.astype("<f2")):
        floats = values.astype("<f4")
        found = read_vectors(write(floats.tobytes(), "v.bin"), VectorOptions(raw_dimensions=24))
        np.testing.assert_array_equal(found.values, floats)


def test_the_ids_beside_whole_vectors(write):
    numbers, texts = list(map(str, range(500, 512))), [json.dumps(row.tolist()) for row in VALUES]
    frame = pd.DataFrame({"embedding": texts, "sku": numbers})
    assert_clean(read_vectors(write(frame.to_csv())), numbers)
    assert_clean(read_vectors(write(json.dumps(dict(zip(IDS, texts, strict=True))), "v.json")))
    of_spark = pd.DataFrame({"id": IDS, "features": [{"type": 1, "values": row} for row in VALUES]})
    assert_clean(read_vectors(write(of_spark.to_parquet(), "v.parquet")))
    with pytest.raises(InputError, match="'item_id' or 'id'"):
        read_vectors(write(frame.rename(columns={"sku": "item_id"}).assign(id=range(12)).to_csv(index=False)))
    with pytest.raises(InputError, match="no columns of numbers"):
        as_vectors(pd.DataFrame({"id": IDS, "embedding": [row.tobytes() for row in NOISE]}))


def test_a_sparse_matrix_is_named_where_vectors_were_expected(tmp_path):
    sparse.save_npz(tmp_path / "train.npz", sparse.eye_array(3, format="csr"))
    with pytest.raises(InputError, match="sparse matrix"):
        read_vectors(tmp_path / "train.npz")


def test_packed_bits_are_refused_until_they_are_unpacked_or_denied(tmp_path):
    codes, path = np.packbits(VALUES > 0, axis=1), tmp_path / "codes.npy"
    for stored in (codes, codes.view(np.int8)):
        np.save(path, stored)
        for read in (partial(read_vectors, path), partial(as_vectors, stored)):
            with pytest.raises(InputError, match="`packed_bits`"):
                read()
            np.testing.assert_array_equal(read(options=VectorOptions(packed_bits=False)).values, stored)
            unpacked = read(options=VectorOptions(packed_bits=True))
            np.testing.assert_array_equal(unpacked.values, np.where(VALUES > 0, 1, -1))
    np.save(path, VALUES)
    assert not read_vectors(path).notes
    with pytest.raises(InputError, match="does not hold bytes"):
        read_vectors(path, VectorOptions(packed_bits=True))


ROWS = dict(zip(reversed(IDS), range(12, 0, -1), strict=True))
TABLE = pd.DataFrame({"item": list(ROWS), "row": list(ROWS.values())})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ids.json", json.dumps(ROWS)),
        ("ids.json", json.dumps({row: name for name, row in ROWS.items()})),
        ("ids.csv", TABLE.to_csv(index=False)),
        ("ids.csv", TABLE.to_csv()),
        ("ids.csv", TABLE.to_csv(index=False, header=False)),
        ("ids.txt", TABLE[["row", "item"]].to_csv(index=False, header=False, sep=" ")),
        ("ids.parquet", TABLE.to_parquet()),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("reserved", [1, 2])
def test_a_map_in_a_file_may_leave_rows_unused(tmp_path, write, name, content, reserved):
    np.save(tmp_path / "items.npy", PADDED[: 12 + reserved])
    vectors = read_vectors(tmp_path / "items.npy", ids_path=write(content, name))
    assert_clean(vectors)
    assert f"went unused: {'0, 13' if reserved == 2 else 0} (" in vectors.notes[0]


def test_a_map_between_two_numberings_needs_its_column_of_ids(tmp_path, write):
    np.save(tmp_path / "items.npy", PADDED[:13])
    path = write(json.dumps({row % 12: row for row in range(1, 13)}), "ids.json")
    with pytest.raises(InputError, match="--ids-column"):
        read_vectors(tmp_path / "items.npy", ids_path=path)
    vectors = read_vectors(tmp_path / "items.npy", VectorOptions(ids_column=0), ids_path=path)
    assert_clean(vectors, [*map(str, range(1, 12)), "0"])


def test_a_dict_or_a_series_is_a_map_between_ids_and_rows():
    by_row = TABLE.set_index("row")["item"]
    for ids in (ROWS, pd.Series(ROWS), by_row, by_row.to_dict()):
        assert_clean(as_vectors(PADDED, ids=ids))
    numbers = list(range(500, 512))
    assert_clean(as_vectors(VALUES, ids=pd.Series(range(12), numbers)), list(map(str, numbers)))
    with pytest.raises(InputError, match=r"either.*row numbers"):
        as_vectors(VALUES, ids=pd.Series(range(12), range(11, -1, -1)))


def test_a_frames_column_is_a_list_of_ids_whatever_index_it_kept():
    for ids in (IDS, list(range(12))):
        column = pd.DataFrame({"movieId": ids[::-1]}).sort_values("movieId")["movieId"]
        assert_clean(as_vectors(VALUES, ids=column), list(map(str, ids)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Export of May\n\n" + TABLE.astype({"row": float}).to_csv(index=False), None),
        (TABLE.to_csv(index=False) + "Total,78\n", "'row'.*13"),
        (
            TABLE.replace({12: "n/a"}).to_csv(index=False),
            "'row'.*13",
        ),
        (TABLE["item"].to_csv(index=False), "12 ids.*13 vectors"),
        (TABLE.assign(title="x")[["item", "title"]].to_csv(index=False), "12 ids"),
    ],
    ids=range(5),
)
def test_a_header_never_stands_in_for_the_id_of_a_reserved_row(tmp_path, write, text, message):
    np.save(tmp_path / "items.npy", PADDED[:13])
    with pytest.raises(InputError, match=message) if message else nullcontext():
        assert_clean(read_vectors(tmp_path / "items.npy", ids_path=write(text)))


def test_a_map_names_the_vectors_that_are_scored_on_a_graph():
    edges = pd.DataFrame({"source": IDS[1:], "target": IDS[:-1]})
    assert_clean(named_inputs(edges, {"mine": as_vectors(PADDED)}, pd.Series(ROWS))[1]["mine"])
    from_zero = {name: row - 1 for name, row in ROWS.items()}
    assert named_inputs(np.ones((12, 12)), {"mine": as_vectors(VALUES)}, from_zero)[0].ids.tolist() == IDS
