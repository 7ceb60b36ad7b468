"""A small shop whose users like nearby and popular items, and a model of it with user vectors."""

import faiss
import numpy as np
import pandas as pd

import hopscope


def shop_rows(users=900, items=240):
    """Each user's rows, in the order of time. Item 0 is the most popular."""
    random = np.random.default_rng(0)
    places, tastes = random.random(items), random.random(users)
    nearness = np.cos(2 * np.pi * (tastes[:, None] - places))
    draws = 5 * nearness - np.log(np.arange(items) + 3) + random.gumbel(size=nearness.shape)
    chosen = random.permuted(np.argsort(-draws, axis=1)[:, :12], axis=1)
    rows = pd.DataFrame({"user": np.repeat(np.arange(users), 12), "film": chosen.ravel()})
    return pd.DataFrame({"user": "u" + rows["user"].astype(str), "film": "f" + rows["film"].astype(str)})


def factors(rows, seed=0, dimensions=8):
    """Item and user vectors by SVD. Each seed gives its own rotation and a little noise."""
    matrix, random = pd.crosstab(rows["user"], rows["film"]).astype(float), np.random.default_rng(seed)
    strengths, directions = np.linalg.eigh(matrix.to_numpy().T @ matrix.to_numpy())
    items = directions[:, -dimensions:] * strengths[-dimensions:] ** 0.25
    items *= 1 + 0.01 * random.standard_normal(items.shape)
    users, turn = matrix.to_numpy() @ items, np.linalg.qr(random.standard_normal((dimensions,) * 2))[0]
    return pd.DataFrame(items @ turn, list(matrix.columns)), pd.DataFrame(users @ turn, list(matrix.index))


ROWS = shop_rows()
TEST = ROWS[ROWS.index % 12 >= 9]
TRAIN = ROWS.drop(TEST.index)
ITEMS, USERS = factors(TRAIN)
OWN = TRAIN.groupby("user")["film"].agg(list)
WANTED = TEST.groupby("user")["film"].agg(set)


def searched_ndcg(index, ids, queries, k=20):
    """NDCG@k as a server gets it: search the index, and drop each user's own films."""
    found = np.asarray(ids)[index.search(np.ascontiguousarray(queries), k + 9)[1]]
    worth, total = 1 / np.log2(np.arange(2, k + 2)), 0
    for films, own, wanted in zip(found, OWN[queries.index], WANTED[queries.index], strict=True):
        hits = [film in wanted for film in films if film not in own][:k]
        total += worth[hits].sum() / worth[: len(wanted)].sum()
    return total / len(WANTED)


def reasons(result):
    """The figures of each reason of a result's decision, by its code."""
    return {reason.code: reason.figures for reason in result.verdict.decision.reasons}


def flat_index(items):
    index = faiss.IndexFlatIP(items.shape[1])
    index.add(np.ascontiguousarray(items))
    return index


def stored(path):
    table = pd.read_parquet(path)
    return pd.DataFrame(np.stack(table["vector"]), list(table["id"]))


def evaluated_ndcg(items, users=None, **options):
    towers = None if users is None else {"m": users}
    table = hopscope.evaluate(TRAIN, TEST, {"m": items}, users=towers, baselines={}, **options).table
    return table["ndcg"][table["query"] == options["query"]].item()
