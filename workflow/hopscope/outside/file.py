"""`method: file`: vectors that were trained elsewhere."""

import logging
from pathlib import Path

from hopscope.models.base import Cost, Embedding, ModelParams, Training
from hopscope.readers.options import Column, TableOptions

logger = logging.getLogger(__name__)


class Params(ModelParams, TableOptions):
    """`{dataset}` in a path stands for the dataset's name."""

    path: str
    ids: str | None = None
    id_column: Column | None = None
    allow_missing: bool = False

    def input_files(self, dataset: str) -> dict[str, str]:
        given = {"path": self.path, "ids": self.ids}
        return {
            key: str(Path(path.replace("{dataset}", dataset)).expanduser())
            for key, path in given.items()
            if path
        }

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=500 + 0.01 * nodes + 5e-5 * edges, seconds=60 + 1e-3 * nodes)


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.inputs.matching import match
    from hopscope.readers.vectors import read_vectors

    files = params.input_files(training.dataset)
    vectors = read_vectors(files["path"], params, id_column=params.id_column, ids_path=files.get("ids"))
    matched = match(training.network, vectors, allow_missing=params.allow_missing)
    for note in matched.notes:
        logger.warning(note)
    return Embedding(matched.values)
