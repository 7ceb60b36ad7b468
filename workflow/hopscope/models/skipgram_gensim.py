"""Skip-gram by gensim, fed from an array of walks."""

import logging
from collections.abc import Iterator

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from hopscope.models.skipgram import SkipGram, SkipGramParams

logger = logging.getLogger(__name__)


def train_with_gensim(walks: np.ndarray, visits: np.ndarray, params: SkipGramParams, seed: int) -> SkipGram:
    softmax = params.objective == "softmax"
    model = Word2Vec(
        vector_size=params.dimensions,
        window=params.window,
        shrink_windows=params.shrink_windows,
        sg=1,
        hs=int(softmax),
        negative=0 if softmax else params.negatives,
        alpha=params.learning_rate,
        min_alpha=params.final_learning_rate,
        min_count=0,
        sample=0,
        workers=params.threads,
        seed=seed,
    )
    model.build_vocab_from_freq(dict(enumerate(visits.tolist())), corpus_count=len(walks))
    model.train(
        _Sentences(walks),
        total_examples=len(walks),
        epochs=params.epochs,
        report_delay=60,
        callbacks=[_EpochLog()],
    )
    rows = [model.wv.key_to_index[node] for node in range(len(visits))]  # gensim sorts by frequency
    return SkipGram(model.wv.vectors[rows], None if softmax else model.syn1neg[rows])


class _Sentences:
    """Walks as lists, one at a time, afresh for each epoch."""

    def __init__(self, walks: np.ndarray) -> None:
        self._walks = np.asarray(walks)

    def __iter__(self) -> Iterator[list[int]]:
        return (walk.tolist() for walk in self._walks)


class _EpochLog(CallbackAny2Vec):
    def __init__(self) -> None:
        self._finished = 0

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._finished += 1
        logger.info("epoch %d of %d", self._finished, model.epochs)
