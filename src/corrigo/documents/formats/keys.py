"""Keys and column heads as a reader would say them."""

import re
from functools import lru_cache

from corrigo.documents.pieces import one_line, shorten

# Three small letters before a capital, so that WiFi, iPhone and mAh stay whole.
_HUMP = re.compile(r"(?:(?<=[a-z]{3})|(?<=\bis))(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAMES = re.compile(r"(?:\S+ )?(?:name|title|headline)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def _humanise(key: str) -> str:
    if " " in key or "/" in key:
        return key
    key = key.replace("_", " ")
    if _HUMP.search(key):
        first, *rest = _CAMEL.sub(" ", _HUMP.sub(" ", key)).split()
        key = " ".join([first, *(word.lower() if word.istitle() else word for word in rest)])
    return one_line(key)


def humanise(key: str) -> str:
    """`RestaurantsTakeOut` reads "Restaurants take out", and `review_stars` reads "review stars"."""
    return _humanise(shorten(one_line(key)))


def is_name(key: str) -> bool:
    return _NAMES.fullmatch(key) is not None
