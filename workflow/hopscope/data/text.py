"""Sentences as baskets of words."""

import re
from collections.abc import Iterable

import pandas as pd

from hopscope.core.interactions import Interactions
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows, recorded
from hopscope.data.settings import TextFilters

_SENTENCE_END = re.compile(r"""[.!?]+["'”’)\]]*\s+|[。！？।]""")
# Python's \w leaves out combining marks, which carry accents and the vowels of many scripts.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff])"
_WORD = re.compile(rf"{_LETTER}{{2,}}")


def group_sentences(documents: Iterable[str], filters: TextFilters, funnel: Funnel) -> Interactions:
    """Make each sentence a basket of its words. A word is a run of two or more letters."""
    sentences = (sentence for document in documents for sentence in _SENTENCE_END.split(document))
    words = pd.DataFrame(
        [(number, word) for number, sentence in enumerate(sentences) for word in _WORD.findall(sentence)],
        columns=["sentence", "item"],
    )
    funnel.record("words", "The text has no words.", rows=len(words))
    lower_case = words["item"].str.lower()
    words = words.assign(item=lower_case) if filters.lowercase else words
    words = words[~lower_case.isin(_stop_words(filters))]
    funnel.record("without stop words", "Set `stop_words: []` to keep them.", rows=len(words))
    return recorded(group_rows(words, Funnel()), funnel, "grouped into sentences", "")


def _stop_words(filters: TextFilters) -> set[str]:
    if filters.stop_words != "english":
        return {word.lower() for word in filters.stop_words}
    from gensim.parsing.preprocessing import STOPWORDS

    return set(STOPWORDS)
