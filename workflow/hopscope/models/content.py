"""`method: content`: each item's text, through a sentence-transformers model."""

from __future__ import annotations

from importlib.util import find_spec

from pydantic import Field

from hopscope.core.errors import InputError
from hopscope.core.table_options import ColumnKey
from hopscope.models.base import Cost, DeviceParams, Embedding, Training

MISSING_EXTRA = "`content` needs sentence-transformers. Install it with: pip install 'hopscope[content]'"


class Params(DeviceParams):
    needs = ("network", "texts")
    learns_from_rows = False

    model: str = Field(default="sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    columns: tuple[ColumnKey, ...] = ()  # of the labels' table; by default the names and the groups

    def problems(self) -> list[str]:
        return [] if find_spec("sentence_transformers") else [MISSING_EXTRA]

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=2000 + 0.05 * nodes, seconds=300 + 0.1 * nodes)


def embed(training: Training, params: Params) -> Embedding:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    from hopscope.core.ids import listed
    from hopscope.models.devices import choose_device, cpu_settings
    from hopscope.models.matrices.solvers import scale_rows_to_unit_length

    texts, device = training.texts, str(choose_device(params.device))
    items = training.baskets.items if training.baskets else training.network.ids
    if texts is None or texts[texts.index.isin(items)].nunique() < 2:
        raise InputError(
            "`content` needs different texts for two of the items at least. Check the `columns`, and that "
            f"the `labels` have ids like {listed(items)}."
        )
    disable_progress_bar()
    try:
        encoder = SentenceTransformer(params.model, device=device)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"`model` {params.model} cannot be loaded: {reason}") from None
    with cpu_settings(params.threads):
        vectors = encoder.encode(texts.tolist(), normalize_embeddings=True, show_progress_bar=False)
    # All texts of one kind share a direction, which says nothing about any item.
    vectors -= vectors.mean(axis=0)
    ids = texts.index.to_numpy(object)
    return Embedding(scale_rows_to_unit_length(vectors), ids=ids, text_ids=ids)
