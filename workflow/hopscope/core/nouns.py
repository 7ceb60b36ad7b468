"""What a dataset calls its owners, baskets and items, so that sentences can use its own words."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

_GENERIC_ENDINGS = re.compile(r"[\s_.-]*(id|idx|key|uri|name|no|number)$")
# A column's name is taken for a noun only if it is one of these: most others would read as nonsense.
_KNOWN = {
    *("user", "customer", "listener", "reader", "visitor", "member", "viewer", "player", "account"),
    *("basket", "playlist", "session", "order", "invoice", "sentence", "document", "list", "cart"),
    *("item", "artist", "track", "song", "album", "movie", "film", "book", "product", "article"),
    *("word", "page", "video", "game", "tag", "paper", "show", "recipe", "node"),
}


class Nouns(NamedTuple):
    """What a dataset calls its owners, baskets and items. Each noun is singular, and takes an s."""

    owner: str = "user"  # whose diversity is measured: a user, or a basket where there are no users
    basket: str = "basket"
    item: str = "item"  # also what a node of the network is


GRAPH_NOUNS = Nouns("node", "node", "node")


def nouns_of(columns: Mapping[str, object], basket: str = "basket") -> Nouns:
    """The nouns in the names of a table's columns, which are given by role: `user`, `basket` and `item`."""
    basket, user = noun_of(columns.get("basket"), basket), columns.get("user")
    return Nouns(
        basket if user is None else noun_of(user, "user"), basket, noun_of(columns.get("item"), "item")
    )


def noun_of(column: object, otherwise: str) -> str:
    """The noun in a column's name, such as `artist` in `artistName`."""
    word = _GENERIC_ENDINGS.sub("", str(column).lower()).removesuffix("s")
    return word if word in _KNOWN else otherwise


def table_nouns(columns: Mapping[str, Any], names: Any, basket: str = "basket") -> Nouns:
    """The nouns of a table with these `names`. Its basket and item come first, unless `columns` says."""
    names, places = list(names), {key: place for key, place in columns.items() if place is not None}
    places = {key: place[0] if isinstance(place, list | tuple) else place for key, place in places.items()}
    named = {
        key: names[place] if isinstance(place, int) and place < len(names) else place
        for key, place in places.items()
    }
    free = (name for name in names if name not in named.values())
    return nouns_of({key: named.get(key) or next(free, None) for key in ("basket", "item")} | named, basket)
