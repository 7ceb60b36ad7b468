"""`method: blend`: other models' unit vectors side by side, so that their cosines are averaged."""

from pydantic import ConfigDict, Field, PositiveFloat

from hopscope.models.base import Embedding, ModelParams, Training


class Params(ModelParams):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    needs = ("network", "parts")

    of: dict[str, PositiveFloat] = Field(min_length=2)  # the weight of each model

    def parts(self) -> list[str]:
        return sorted(self.of)


def embed(training: Training, params: Params) -> Embedding:
    import numpy as np

    from hopscope.core.ids import places_among
    from hopscope.models.matrices.solvers import scale_rows_to_unit_length

    parts = [training.parts[name] for name in params.parts()]
    ids = np.unique(np.concatenate([part.ids for part in parts]))
    blocks, learned = [], np.zeros(len(ids), bool)
    for name, part in zip(params.parts(), parts, strict=True):
        assert part.ids is not None
        rows, share = places_among(ids, part.ids), params.of[name] / sum(params.of.values())
        units = scale_rows_to_unit_length(part.values[rows].astype(np.float32))
        blocks.append(units * (share**0.5 * (rows >= 0)).astype(np.float32)[:, None])
        learned |= (rows >= 0) & part.learned(ids)
    return Embedding(np.hstack(blocks), ids=ids, text_ids=ids[~learned])
