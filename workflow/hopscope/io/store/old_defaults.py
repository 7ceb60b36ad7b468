"""The defaults that have changed, with the value that each had up to format 3. Only the migration reads this.

A row's name is the key's place in a config:

- `KEY` at the top level;
- `datasets.KIND.KEY` or `datasets.KIND.BLOCK.KEY`, where `*` stands for every kind;
- `models.METHOD.KEY`.

A new key gets a row too, if its default gives other results than format 3 did. The value is spelled as in
YAML, and must give the old result.
"""

from typing import Any

OLD_DEFAULTS: dict[str, Any] = {
    "select_by": "I",
    "models.deepwalk.epochs": 100,
    "models.deepwalk.trainer": "gensim",
    "models.node2vec.epochs": 100,
    "models.node2vec.trainer": "gensim",
    "datasets.*.holdout.by": "random",
    "datasets.*.holdout.half_life": "none",
    "datasets.baskets.columns.time": "none",
    "datasets.playlists.columns.time": "none",
    "datasets.edges.directed": False,
    "datasets.playlists.max_length_sigmas": 2,
    "datasets.playlists.min_items": 10,
    "datasets.playlists.sample": 5000,
    "datasets.sessions.named_items_only": True,
    "datasets.sessions.min_items": 2,
    "datasets.sessions.min_sessions": 51,
}
