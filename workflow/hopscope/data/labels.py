"""Display names and groups of nodes. A node in several groups has them in one cell, as `Action|Comedy`."""

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, listed, places_among, respelled
from hopscope.core.near_ids import near_miss

LABEL_COLUMNS = ["id", "name", "group"]
GROUP_JOINT = "|"
_PARTS = {"train": "train", "valid": "valid", "test": "test", "val": "valid", "validation": "valid"}


def tidy_labels(rows: pd.DataFrame | None = None) -> pd.DataFrame:
    """The labels with one row per id, and `name` and `group` as text or missing. No rows give no labels."""
    if rows is None or rows.empty:
        return pd.DataFrame(columns=LABEL_COLUMNS, dtype="str")
    rows = rows.reindex(columns=LABEL_COLUMNS).astype("str").dropna(subset="id")
    rows = rows.assign(id=respelled(pd.Categorical(rows["id"]))).astype("str").drop_duplicates()
    names = rows[["id", "name"]].dropna().drop_duplicates()
    repeated = names["id"][names["id"].duplicated()]
    if len(repeated):
        raise InputError(
            f"The labels give {repeated.nunique():,} item(s) more than one name, such as "
            f"{repeated.iloc[0]!r}. Keep one name for each. If these are groups, give their column as the "
            "groups' (--group-column)."
        )
    spread = rows["id"].duplicated(keep=False)
    joined = group_pairs(rows[spread]).groupby("id", as_index=False)["group"].agg(GROUP_JOINT.join)
    groups = pd.concat([rows.loc[~spread, ["id", "group"]], joined])
    labels = rows[["id"]].drop_duplicates().merge(names, how="left").merge(groups, how="left")
    return labels.astype("str").sort_values("id", ignore_index=True)


def with_split(labels: pd.DataFrame, split: pd.DataFrame) -> pd.DataFrame:
    """The labels with a column `split`, from rows of `id` and `group`, which is that node's part."""
    if (
        "rows" in labels
        and "rows" in split
        and len(counts := {*labels["rows"], *split["rows"].dropna().astype(int)}) > 1
    ):
        raise InputError(
            f"The labels and the split go by row, but have {min(counts):,} and {max(counts):,} rows."
        )
    pairs = group_pairs(split)
    parts = pairs.assign(split=pairs["group"].str.casefold().map(_PARTS))
    if len(unknown := parts["group"][parts["split"].isna()].unique()):
        raise InputError(
            f"A split has the values train, valid and test, but this has {listed(unknown)}. "
            "Leave other nodes blank, or give `split_column` as none for random splits."
        )
    parts = parts[["id", "split"]].drop_duplicates()
    if len(twice := parts["id"][parts["id"].duplicated()]):
        raise InputError(f"The split puts {len(twice):,} node(s) in more than one part: {listed(twice)}.")
    places = places_among(labels["id"], parts["id"])
    return labels.assign(split=parts["split"].array.take(places, allow_fill=True))


def training_labels(labels: pd.DataFrame) -> pd.DataFrame:
    """A row of `id` and `label` for each label that a model may learn from."""
    if "split" not in labels:
        raise InputError(
            "A model may see labels only under a fixed split, or it would be tested on them. "
            "Give the dataset `labels`, with a column `split`."
        )
    return group_pairs(labels[labels["split"] == "train"]).rename(columns={"group": "label"})


def require_a_row_each(labels: pd.DataFrame, count: int, counted: str) -> None:
    """Refuse labels that went by their row numbers, if those are not the `count` of the nodes."""
    if "rows" in labels and len(labels) and (rows := labels["rows"].iloc[0]) != count:
        raise InputError(
            f"The labels have {rows:,} rows and no ids, but there are {count:,} {counted}.\n"
            "Give the labels of all the nodes, with no mask, or give each its id. "
            "If row i is node i all the same, set `trust_ids`."
        )


def group_pairs(labels: pd.DataFrame) -> pd.DataFrame:
    """A row of `id` and `group` for each group of each node, from any table with those two columns."""
    pairs = labels[["id", "group"]].dropna().astype("str")
    pairs = pairs.assign(group=pairs["group"].str.split(GROUP_JOINT, regex=False)).explode("group")
    pairs = pairs.assign(group=pairs["group"].astype("str").str.strip())
    return pairs[pairs["group"] != ""].drop_duplicates(ignore_index=True)


def group_members(ids: np.ndarray, labels: pd.DataFrame) -> tuple[sparse.csr_array, pd.Index]:
    """A matrix with a row per id and a 1 in the column of each of its groups, and their sorted names."""
    pairs = group_pairs(labels)
    rows = places_among(pairs["id"], ids)
    columns, names = pd.factorize(pairs["group"][rows >= 0], sort=True)
    entries = np.ones(len(columns)), (rows[rows >= 0], columns)
    return sparse.csr_array(entries, shape=(len(ids), len(names))), names


def labels_of(ids: np.ndarray, labels: pd.DataFrame) -> pd.DataFrame:
    """The name and group of each id, in order. A node without a name goes by its id."""
    found = labels.set_index("id").reindex(pd.Index(ids, dtype="str", name="id")).reset_index()
    return found.assign(name=found["name"].fillna(found["id"]))


def group_numbers(ids: np.ndarray, labels: pd.DataFrame) -> np.ndarray:
    """Each node's group as a number. Modularity needs a partition, so -1 is for several or none."""
    members = group_members(ids, labels)[0]
    numbers, single = np.full(len(ids), -1, np.int32), np.diff(members.indptr) == 1
    numbers[single] = members.indices[members.indptr[:-1][single]]
    return numbers


def unmatched_labels(ids: np.ndarray, labels: pd.DataFrame) -> list[str]:
    """A note, if there are labels and none of them is a node's."""
    if labels.empty or are_among(labels["id"], ids).any():
        return []
    return [
        f"No label belongs to a node. Labels have ids like {list(labels['id'][:3])}, "
        f"and nodes like {list(ids[:3])}." + near_miss(ids, labels["id"], ("in the graph", "in the labels"))
    ]
