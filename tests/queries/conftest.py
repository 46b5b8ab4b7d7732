"""One collection for all the tests that only read: the demo's articles, with metadata of every kind."""

import pytest

from kephex_es.engine import scroll
from kephex_es.index import Index
from support.indices import ARTICLES

ODDITIES = [
    {"id": "a/b c?", "title": "<b>C++</b> [red]", "text": "C++ is fast. C++ has templates, and C++ is compiled."},
    {"id": "sharp", "title": "C#", "text": "C# is managed. C# has generics, and C# is compiled."},
    {"id": "node", "title": "Node.js", "text": "Node.js runs scripts. Servers use Node.js, and Node.js is popular."},
    {"id": "café", "title": "Café culture", "text": "Café culture shapes streets. Café culture came from Vienna."},
    {"id": "empty", "title": "", "text": ""},
]


@pytest.fixture(scope="session")
def records():
    articles = [dict(article) for article in ARTICLES]
    for number, article in enumerate(articles):
        article |= {
            "views": number * 10,
            "rating": str(number % 5 / 2),
            "open": number % 3 == 0,
            "code": ["007", "7", "x=y"][number % 3],
            "issued": ["2021-04-05T23:30:00Z", "2021-04-06", "spring", 2021][number % 4],
            "tags": ["even" if number % 2 == 0 else "odd", "all"],
            "author": {"name": f"desk {number % 4}"},
        }
    return articles + ODDITIES


@pytest.fixture(scope="session")
def news(engine_url, new_index_name, records):
    with Index(new_index_name(), engine_url) as index:
        assert index.add(records).indexed == len(records)
        yield index


@pytest.fixture(scope="session")
def stored(news):
    """Each document's `_source`, by id: what counts are checked against."""
    return {hit["_id"]: hit["_source"] for page in scroll(news.connection, news.name) for hit in page}


@pytest.fixture
def index(engine_url, index_name):
    with Index(index_name, engine_url) as index:
        yield index
