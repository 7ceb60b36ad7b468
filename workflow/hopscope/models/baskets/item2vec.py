"""item2vec (Barkan and Koenigstein 2016): gensim's skip-gram, with each basket as a shuffled sentence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field, PositiveInt

from hopscope.models.base import Cost, Embedding, ThreadedParams, Training

if TYPE_CHECKING:
    import numpy as np
    from scipy import sparse


class Params(ThreadedParams):
    needs = ("network", "baskets")
    varies = True

    dimensions: PositiveInt = 128
    epochs: PositiveInt = 20
    window: PositiveInt = 10
    negatives: PositiveInt = 5
    learning_rate: float = Field(default=0.025, gt=0, le=1)
    subsample: float = Field(default=0.0, ge=0, lt=1)  # word2vec's threshold for skipping common items

    def cost(self, nodes: int, edges: int) -> Cost:
        updates = self.epochs * 2 * edges * 2 * self.window * (self.negatives + 1)
        return Cost(
            megabytes=500 + 2e-4 * edges + 4 * nodes * (1e-3 + 2e-5 * self.dimensions),
            seconds=60 + updates * 2e-7 * max(1, self.dimensions / 128),
        )


def embed(training: Training, params: Params) -> Embedding:
    import numpy as np
    from gensim.models import Word2Vec

    from hopscope.models.baskets.contents import basket_contents

    items, contents = basket_contents(training, params.dimensions)
    model = Word2Vec(
        vector_size=params.dimensions,
        window=params.window,
        shrink_windows=False,  # a basket has no order, so near places mean no more than far ones
        sg=1,
        negative=params.negatives,
        alpha=params.learning_rate,
        min_alpha=params.learning_rate / 250,
        min_count=0,
        sample=params.subsample,
        workers=params.threads,
        seed=training.seed,
    )
    model.build_vocab_from_freq(dict(zip(items, np.bincount(contents.indices).tolist(), strict=True)))
    sentences = _Sentences(contents, items, np.random.default_rng(training.seed))
    model.train(sentences, total_words=contents.nnz, epochs=params.epochs, report_delay=60)
    return Embedding(model.wv.vectors[[model.wv.key_to_index[item] for item in items]], ids=items)


class _Sentences:
    """The baskets, and the items in each, in a new order for every epoch."""

    def __init__(self, contents: sparse.csr_array, items: np.ndarray, random: np.random.Generator) -> None:
        self._ends, self._words, self._random = contents.indptr, items[contents.indices], random

    def __iter__(self) -> Iterator[list[str]]:
        for basket in self._random.permutation(len(self._ends) - 1):
            yield self._random.permutation(self._words[self._ends[basket] : self._ends[basket + 1]]).tolist()
