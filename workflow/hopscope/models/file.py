"""`method: file`: vectors that were trained elsewhere."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from hopscope.core.table_options import ColumnKey, VectorOptions
from hopscope.models.base import Cost, ModelParams, Training, Unchecked

_PATHS = ("path", "ids", "train_path", "train_ids", "users", "user_ids")


class Params(ModelParams, VectorOptions):
    """The files of the vectors. A path may hold `{dataset}` and `{seed}`."""

    needs = ("network", "vectors")

    path: str
    ids: str | None = None
    id_column: ColumnKey | None = None
    allow_missing: bool = False
    train_path: str | None = None  # vectors from the training part alone, which are read like the others
    train_ids: str | None = None
    users: str | None = None  # the user vectors that go with `train_path`, to test the model as it is served
    user_ids: str | None = None

    @model_validator(mode="after")
    def _users_are_of_the_training_part(self) -> Self:
        if self.user_ids and not self.users:
            raise ValueError("`user_ids` names the rows of `users`, so give that too")
        if self.users and not self.train_path:
            raise ValueError("`users` goes with `train_path`, the item vectors that never saw the test")
        return self

    @property
    def varies(self) -> bool:  # type: ignore[override]
        return self.for_seed(0) != self

    def for_seed(self, seed: int) -> ModelParams:
        paths = {key: path.replace("{seed}", str(seed)) for key, path in self if key in _PATHS and path}
        return self.model_copy(update=paths)

    def for_training_part(self) -> ModelParams | None:
        return (
            self.model_copy(update={"path": self.train_path, "ids": self.train_ids})
            if self.train_path
            else None
        )

    def input_files(self, dataset: str) -> dict[str, str]:
        names = {"path": self.path, "ids": self.ids}
        if self.path == self.train_path:
            names |= {"users": self.users, "user_ids": self.user_ids}
        files: dict[str, str] = {}
        for key, name in names.items():
            if name:
                path = Path(name.replace("{dataset}", dataset)).expanduser()
                parts = sorted(part for part in path.rglob("part*") if part.is_file())  # of a Spark folder
                files |= {f"{key}.{number}": str(part) for number, part in enumerate(parts)} or {
                    key: str(path)
                }
        return files

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=500 + 0.01 * nodes + 5e-5 * edges, seconds=60 + 1e-3 * nodes)


def embed(training: Training, params: Params) -> Unchecked:
    return Unchecked(training.vectors, params.path, params.allow_missing)
