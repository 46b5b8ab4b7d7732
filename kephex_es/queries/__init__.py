"""Reading an index: each module builds one kind of request and types its reply."""

from kephex_es.keyphrases import Keyphrase
from kephex_es.queries.filters import Where
from kephex_es.queries.reader import Reader
from kephex_es.queries.related import Mix
from kephex_es.queries.results import (
    Facet,
    Facets,
    Field,
    Hit,
    Link,
    Mark,
    Page,
    Period,
    PhraseMap,
    Relative,
    Segment,
    Stored,
    Timeline,
    Value,
)

__all__ = [
    "Facet",
    "Facets",
    "Field",
    "Hit",
    "Keyphrase",
    "Link",
    "Mark",
    "Mix",
    "Page",
    "Period",
    "PhraseMap",
    "Reader",
    "Relative",
    "Segment",
    "Stored",
    "Timeline",
    "Value",
    "Where",
]
