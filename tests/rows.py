"""Interactions from a table in memory, without a door."""

from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.io.interactions import as_rows


def as_interactions(table, source, columns=None, **reading):
    return group_rows(as_rows(table, source, columns, **reading), Funnel())
