from dataclasses import replace

import pytest

from kephex_es.engine import Action, Address, bulk, connect, path, scroll
from kephex_es.errors import EngineError


def round_trip(connection, index):
    connection.request("PUT", path(index))
    list(bulk(connection, index, [Action("a", b'{"n":1}'), Action("b", b'{"n":2}')], {"refresh": True}))
    return sorted(hit["_id"] for page in scroll(connection, index, size=1) for hit in page)


def test_a_user_with_only_index_rights(secured_engine):
    connection = connect(secured_engine.account("by-user*"))
    assert connection.dialect.weights_type == "sparse_vector"
    assert round_trip(connection, "by-user") == ["a", "b"]


def test_an_api_key_and_a_fingerprint(secured_engine):
    address = replace(secured_engine.api_key("by-key*"), ca_file=None, fingerprint=secured_engine.fingerprint)
    assert round_trip(connect(address), "by-key") == ["a", "b"]


def test_the_users_client_keeps_its_credentials(secured_engine):
    from elasticsearch import Elasticsearch

    address = secured_engine.api_key("by-client*")
    client = Elasticsearch(address.url, api_key=address.api_key, ca_certs=str(address.ca_file))
    assert round_trip(connect(client=client), "by-client") == ["a", "b"]


def test_a_reader_is_told_which_right_is_missing(secured_engine):
    connect(secured_engine.admin).request("PUT", "/read-only")
    connection = connect(secured_engine.account("read-only", ["read"]))
    with pytest.raises(EngineError, match=r"does not allow this account.*write"):
        list(bulk(connection, "read-only", [Action("a", b"{}")]))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"password": "hush-hush"}, "valid credentials"),
        ({"user": None, "password": None}, "valid credentials"),
        ({"user": None, "password": None, "api_key": "hush:hush"}, "valid credentials"),
        ({"ca_file": None}, "Cannot verify the certificate"),
        ({"ca_file": None, "fingerprint": "ab" * 32}, "Cannot verify the certificate"),
    ],
)
def test_mistakes_get_one_line_without_secrets(secured_engine, change, complaint):
    with pytest.raises(EngineError, match=complaint) as raised:
        connect(replace(secured_engine.admin, **change)).request("GET", "/_cluster/health")
    assert not any(part in str(raised.value) for part in ("\n", "hush", secured_engine.admin.password))


def test_plain_http_is_pointed_to_https(secured_engine):
    with pytest.raises(EngineError, match="start the URL with https://"):
        connect(Address(secured_engine.admin.url.replace("https:", "http:"))).request("GET", "/")
