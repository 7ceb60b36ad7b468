import pytest

from tests.guarding.shop import ITEMS, TEST, TRAIN, USERS


@pytest.fixture
def shop_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAIN.to_csv("train.csv", index=False)
    TEST.to_csv("test.csv", index=False)
    ITEMS.to_csv("items.csv", index_label="id")
    USERS.to_csv("users.csv", index_label="id")
    return tmp_path
