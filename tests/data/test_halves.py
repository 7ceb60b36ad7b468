"""Halves of a dataset, and its replicability."""

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.data import halves as module
from hopscope.data.build import network_from, replicability
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.halves import halves, with_items_permuted
from hopscope.data.settings import NetworkFilters
from tests.shops import shop

FILTERS = NetworkFilters()


def test_a_user_lies_in_one_half_with_all_their_baskets():
    table = shop().assign(user=lambda rows: (rows["basket"].astype(int) % 31).astype(str))
    first, second = halves(group_rows(table, Funnel()))
    assert (len(first.ids("user")), len(second.ids("user"))) == (16, 15)
    assert not set(first.ids("user")) & set(second.ids("user"))
    assert len(first.rows) + len(second.rows) == len(table)


def test_the_baskets_of_a_single_user_are_dealt():
    first, second = halves(group_rows(shop().assign(user="me"), Funnel()))
    assert len(first.ids("basket")) == len(second.ids("basket")) == 300


def test_replicability_is_the_correlation_of_the_halves_weights_in_any_order_of_rows():
    networks = [network_from(half, FILTERS, Funnel()) for half in halves(group_rows(shop(), Funnel()))]
    ids = sorted(set(networks[0].ids) & set(networks[1].ids))
    dense = [pd.DataFrame(one.adjacency.toarray(), one.ids, one.ids).loc[ids, ids].values for one in networks]
    expected = np.corrcoef([weights[np.triu_indices(len(ids), 1)] for weights in dense])[0, 1]
    found = hopscope.network(shop())
    assert found.replicability == pytest.approx(expected)
    assert not found.replication.is_low
    assert hopscope.network(shop().sample(frac=1, random_state=0)).replication == found.replication


def test_permuted_items_are_at_chance():
    rows = group_rows(shop(), Funnel())
    found = [replicability(with_items_permuted(rows, 100 + seed), FILTERS) for seed in range(20)]
    assert sum(one.at_chance for one in found) >= 19


def test_too_few_baskets_have_no_replicability():
    found = hopscope.network(shop(baskets=40, items=20)).replication
    assert np.isnan(found.value)
    assert not found.is_low


def test_a_sample_of_the_items_gives_about_the_same(monkeypatch):
    rows = group_rows(shop(3000, 400), Funnel())
    whole = replicability(rows, FILTERS).value
    monkeypatch.setattr(module, "_MOST_PAIR_OCCURRENCES", 30_000)
    assert 0 < abs(replicability(rows, FILTERS).value - whole) < 0.1
