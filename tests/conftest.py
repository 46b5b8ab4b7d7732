"""Fixtures for all tests. Those that need an engine get a real one, and are never skipped for want of it."""

import io
import json
import os
import secrets
import sys
from contextlib import closing
from dataclasses import dataclass

import pytest

from kephex_es.engine import Address, connect, path
from support import engines
from support.proxy import Proxy

_ONCE = {"own_engine", "secured_engine", "cluster", "page"}
"""The page sees only the JSON API, whose own tests are repeated."""


def pytest_collection_modifyitems(items):
    """Mark as `engine` the tests that are worth repeating on each kind of engine, and mark those of security."""
    for item in items:
        if "engine_url" in item.fixturenames and not _ONCE & set(item.fixturenames):
            item.add_marker(pytest.mark.engine)
        if "secured_engine" in item.fixturenames:
            item.add_marker(pytest.mark.secured)


@pytest.fixture(scope="session", autouse=True)
def _no_settings_of_the_user(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("KEPHEX_") and not name.startswith("KEPHEX_TEST_"):
                patch.delenv(name)
        patch.setenv("KEPHEX_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def engine_url(request):
    """KEPHEX_TEST_URL, or else Elasticsearch in Docker, or else a local OpenSearch."""
    if url := os.environ.get("KEPHEX_TEST_URL"):
        yield url
    elif engines.docker_runs():
        with engines.elasticsearch_container() as url:
            yield url
    else:
        yield request.getfixturevalue("own_engine").url


@pytest.fixture(scope="session")
def own_engine():
    """A local OpenSearch that a test may `restart`, and must leave running."""
    with engines.local_opensearch() as engine:
        yield engine


@pytest.fixture(scope="session")
def secured_engine():
    """Elasticsearch with TLS and accounts."""
    from support.archive import SecuredEngine, elasticsearch

    archive = os.environ.get("KEPHEX_TEST_ARCHIVE") or pytest.skip("KEPHEX_TEST_ARCHIVE names no Elasticsearch zip")
    with elasticsearch(archive, secured=True) as admin:
        yield SecuredEngine(admin)


@pytest.fixture(scope="session")
def _janitor(engine_url):
    with closing(connect(Address(engine_url))) as connection:
        yield connection


@pytest.fixture
def connection(engine_url):
    with closing(connect(Address(engine_url))) as connection:
        yield connection


@pytest.fixture(scope="session")
def new_index_name(_janitor):
    """Makes unused names. Indices whose names hold one are removed when the tests end."""
    prefix = f"kephex-test-{secrets.token_hex(4)}"
    yield lambda: f"{prefix}-{secrets.token_hex(4)}"
    _remove_indices(_janitor, prefix)


@pytest.fixture
def index_name(_janitor, new_index_name):
    name = new_index_name()
    yield name
    _remove_indices(_janitor, name)


@pytest.fixture
def proxy(engine_url):
    with closing(Proxy(engine_url)) as proxy:
        yield proxy


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def kephex(capsys, monkeypatch):
    """Runs the command line in this process."""
    from kephex_es.cli import main

    def run(*arguments, input=None):
        given = input.encode() if isinstance(input, str) else input or b""
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(given)), "utf-8"))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run


def _remove_indices(connection, part):
    found = connection.request("GET", f"/*{part}*/_alias", params={"expand_wildcards": "all"})
    for index in found:
        connection.request("DELETE", path(index), params={"ignore_unavailable": True})
