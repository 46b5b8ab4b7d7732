import pytest

from kephex_es.documents import Document, Reject
from kephex_es.sources import ReadOptions, read


class Reading:
    """All that one call of `read` gave."""

    def __init__(self, sources, strings="paths", **options):
        self.notices = []
        self.records = list(read(sources, ReadOptions(**options), self.notices.append, strings=strings))
        self.documents = [record for record in self.records if isinstance(record, Document)]
        self.rejects = [record for record in self.records if isinstance(record, Reject)]
        self.ids = [document.id for document in self.documents]
        self.texts = [document.text for document in self.documents]
        self.fields = [document.fields for document in self.documents]
        self.said = "\n".join(self.notices)

    @property
    def only(self):
        assert not self.rejects
        (document,) = self.documents
        return document


@pytest.fixture(scope="session")
def reading():
    return Reading


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a file in a fresh working directory, and returns its relative name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def load(save):
    return lambda name, content, **options: Reading(save(name, content), **options)
