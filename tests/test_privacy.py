"""A page is passed on, so it counts people and names none, whatever is wrong with their rows."""

import numpy as np
import pandas as pd
import pytest

from hopscope import split
from hopscope.cli.main import main
from tests.recommending.dense import tastes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("privacy")
    rows, places = tastes(200, 40)
    rows = rows.set_axis(["user", "item"], axis=1).assign(user=rows["basket"] + "@mailbox")
    odd = {"lone@mailbox": "i0", "b1@mailbox\u200b": "i1", "blank@mailbox": None}
    rows = pd.concat([rows, pd.DataFrame(odd.items(), columns=rows.columns)], ignore_index=True)
    users = places.loc[rows["item"].dropna()].groupby(rows.dropna()["user"].to_numpy()).mean()
    train, test, _ = split(rows, share=0.5)
    people = [*users.index[:150], *users.index[150:].str.upper()]
    by = pd.DataFrame({"user": people, "paid": np.arange(len(people)) % 2, "email": people})
    for name, table in {"rows": rows, "edges": rows.dropna(), "train": train, "test": test, "by": by}.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    both = pd.concat([users[20:].add_prefix("user:", axis=0), places.add_prefix("item:", axis=0)])
    noise = np.random.default_rng(0).normal(size=both.shape)
    vectors = {"items": places, "later": places * 2, "users": users[20:], "mixed": pd.concat([users, places])}
    for name, table in (vectors | {"both": both, "noisy": (both + noise)[10:]}).items():
        table.rename_axis("id").add_prefix("x").to_csv(folder / f"{name}.csv")
    return folder


@pytest.mark.parametrize(
    "line",
    [
        "evaluate train.csv test.csv items.csv --users users.csv --lists test.csv --baseline popularity",
        "score edges.csv both.csv --bipartite --allow-missing",
        "diversity rows.csv items.csv --by by.csv",
        "check --baskets train.csv items.csv mixed.csv",
        "check --baskets train.csv items.csv later.csv --users users.csv --users users.csv --test test.csv",
        "check edges.csv both.csv noisy.csv --bipartite",
        "shrink train.csv test.csv items.csv --users users.csv",
    ],
)
def test_no_page_names_a_user(folder, monkeypatch, tmp_path, line):
    monkeypatch.chdir(folder)
    assert main([*line.split(), "--report", str(tmp_path / "page.html")]) in (0, 3, 4)
    page = (tmp_path / "page.html").read_text().lower()
    assert [text[-80:] for text in page.split("@mailbox")[:-1]][:3] == []
