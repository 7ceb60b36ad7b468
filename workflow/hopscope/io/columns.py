"""What columns are usually called."""

import re

SOURCE_NAMES = {"source", "src", "from", "head", "origin", "start", "u", "node1", "vertex1", "id1", "nodea"}
TARGET_NAMES = {"target", "tgt", "dst", "dest", "destination", "to", "tail", "end", "v", "node2", "vertex2"}
TARGET_NAMES |= {"id2", "nodeb"}
WEIGHT_NAMES = {"weight", "weights", "edgeweight", "w"}
LIKELY_WEIGHT_NAMES = {"value", "count", "strength", "score", "similarity", "frequency", "freq", "n"}
ID_NAMES = {"id", "ids", "node", "nodes", "nodeid", "vertex", "name", "key", "word", "token", "item"}
INDEX_NAMES = {"", "unnamed0", "index", "indexlevel0"}
ROW_NAMES = INDEX_NAMES | {"row", "idx", "rownumber", "remapid"}

_OTHER_WORDS = {"label", "type", "time", "timestamp", "ts", "date", "year", "user", "playlist", "basket"}
_OTHER_WORDS |= {"session", "artist", "track", "song", "genre", "group", "title", "rating", "duration"}
_OTHER_WORDS |= {"product", "order", "movie", "category", "dim", "embedding", "vector"}
_WORDS = SOURCE_NAMES | TARGET_NAMES | WEIGHT_NAMES | LIKELY_WEIGHT_NAMES | ID_NAMES | _OTHER_WORDS
_KINDS = {
    "person": "u(?=id)|user|customer|client|buyer|shopper|member|reader|listener|visitor|viewer"
    "|reviewer|author|actor|person|student|patient|player",
    "basket": "basket|cart|order|invoice|transaction|playlist|session",
    "thing": "i(?=id)|item|product|sku|asin|stock|movie|film|video|anime|song|track|artist|album|book|isbn"
    "|article|paper|news|tag|group|club|business|venue|place|course|game|app|recipe|event|repo",
}


def is_label_name(name: str) -> bool:
    """Whether a column of that name would say which rows are positive examples."""
    words = r"label(float)?|target|y|relevance|relevant|rel|reward|feedback|score"
    return bool(
        re.fullmatch(f"{words}|(is|has|was)?(click|like|recommend|convert|purchase)(e?d)?", bare_name(name))
    )


def kind_of_thing(name: str) -> str | None:
    """What a column's name says that it holds: `person` for customer_id, `thing` for movieId."""
    ending = "s?(id|idx|index|no|number|code|name|key|uri|idtoken)?"
    return next(
        (kind for kind, words in _KINDS.items() if re.fullmatch(f"({words}){ending}", bare_name(name))), None
    )


def bare_name(name: str) -> str:
    """The name in lower case, without punctuation or spaces."""
    return re.sub(r"[\W_]+", "", name.casefold())


def end_name(name: str) -> str:
    """The word that names an edge's end: `from` for FromNodeId, `source` for source_id."""
    return re.sub(r"(?<=.)(node)?(id|name)?$", "", bare_name(name))


def is_usual_name(text: str) -> bool:
    """Whether the text is made of words that name columns, as `artist_name` and `Node 1` are."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    known = [word for word in words if word in _WORDS or end_name(word) in _WORDS]
    # Single letters name nodes as often as columns, so they count neither way.
    long_words = [word for word in words if len(word) > 1]
    return bool(long_words) and all(word in known for word in long_words)


def means_none(column: int | str | None) -> bool:
    """Whether the user wrote `none` in place of a column, to say that there is no such column."""
    return isinstance(column, str) and column.casefold() == "none"
