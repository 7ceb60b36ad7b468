"""`method: file`: vectors that were trained elsewhere."""

from pathlib import Path

from hopscope.core.table_options import ColumnKey, VectorOptions
from hopscope.models.base import Cost, ModelParams, Training, Unchecked


class Params(ModelParams, VectorOptions):
    """The files of the vectors. `{dataset}` in a path stands for the dataset's name."""

    needs = ("network", "vectors")

    path: str
    ids: str | None = None
    id_column: ColumnKey | None = None
    allow_missing: bool = False
    train_path: str | None = None  # vectors from the training part alone, which are read like the others
    train_ids: str | None = None

    def for_training_part(self) -> ModelParams | None:
        return (
            self.model_copy(update={"path": self.train_path, "ids": self.train_ids})
            if self.train_path
            else None
        )

    def input_files(self, dataset: str) -> dict[str, str]:
        path, ids = (
            Path(name.replace("{dataset}", dataset)).expanduser() for name in (self.path, self.ids or "")
        )
        parts = sorted(part for part in path.rglob("part*") if part.is_file())  # of a folder from Spark
        files = {f"path.{number}": part for number, part in enumerate(parts)} or {"path": path}
        return {key: str(file) for key, file in (files | ({"ids": ids} if self.ids else {})).items()}

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=500 + 0.01 * nodes + 5e-5 * edges, seconds=60 + 1e-3 * nodes)


def embed(training: Training, params: Params) -> Unchecked:
    return Unchecked(training.vectors, params.path, params.allow_missing)
