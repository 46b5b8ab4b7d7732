import tempfile

import pytest

from kephex_es import Index


@pytest.fixture
def index(engine_url, index_name):
    with Index(index_name, engine_url) as index:
        yield index


@pytest.fixture
def other(engine_url, index_name):
    """A second index, to compare with."""
    with Index(f"{index_name}-other", engine_url) as index:
        yield index


@pytest.fixture
def proxied(proxy, index_name):
    """The same index as `index`, reached through the proxy."""
    with Index(index_name, proxy.url) as index:
        yield index


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """The temporary folder, for this process and its children."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
