"""One served index for all the tests: the demo's articles, and a few documents that invite trouble."""

import pytest

from kephex_es.engine import Address, connect
from kephex_es.index import Index
from kephex_es.queries import Reader
from support.explorer import serving
from support.indices import ARTICLES

MARKUP = '<img src=x onerror="window.broken=1"><b>Zeppelin</b> &amp; co'
AWKWARD = [
    {
        "id": "../a/b c?d=e&f#g",
        "title": MARKUP,
        "text": "🎈🎈 𝒜 The zeppelin hangar is vast. <script>window.broken=1</script> 🎈 Two zeppelin hangars remain.",
        "section": MARKUP,
        "url": "javascript:window.broken=1",
    },
    {"id": "/notes/untitled.txt", "title": "", "text": f"A zeppelin hangar stood at {'x' * 300}.", "section": MARKUP},
]


@pytest.fixture(scope="session")
def records():
    articles = [dict(article) for article in ARTICLES]
    for number, article in enumerate(articles):
        article |= {"views": number, "url": f"https://example.org/{number}", "licence": "free"}
    return articles + AWKWARD


@pytest.fixture(scope="session")
def news(engine_url, new_index_name, records):
    with Index(new_index_name(), engine_url) as index:
        assert index.add(records).indexed == len(records)
        yield index


@pytest.fixture(scope="session")
def site(news):
    with serving(news, hosts=["Explorer.example:80"]) as url:
        yield url


@pytest.fixture
def proxied_site(news, proxy):
    """An explorer that reaches the engine through `proxy`, with a password."""
    connection = connect(Address(proxy.url, user="reader", password="hunter2-secret"))
    connection.patience = 0
    with serving(Reader(news.name, connection)) as url:
        yield url
    connection.close()
