import base64
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kephex_es.engine import Address, check_index_name, connect, path
from kephex_es.errors import UsageError

URL = "https://127.0.0.1:9200"


def basic(user, password):
    return {"authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


@settings(derandomize=True)
@given(st.text(min_size=1), st.text(min_size=1))
def test_escaped_credentials_leave_the_url(user, password):
    address = Address(f"https://{quote(user, safe='')}:{quote(password, safe='')}@127.0.0.1:9200/")
    assert (address.url, address.user, address.password) == (URL, user, password)


@pytest.mark.parametrize("password", ["a/b", "a#b", "a@b", "a?b=c", "a:b", "[ab]", "a+b c", "12/ab"])
def test_unescaped_passwords_leave_the_url(password):
    address = Address(f"https://me:{password}@127.0.0.1:9200")
    assert (address.url, address.headers()) == (URL, basic("me", password))


def test_repr_holds_no_secret():
    assert "hush" not in repr(Address("https://me:hush@127.0.0.1:9200", api_key="hush"))


@pytest.mark.parametrize(
    ("parts", "complaint"),
    [
        ({"url": "me:hush@127.0.0.1:9200"}, "must start with http"),
        ({"url": ""}, "must start with http"),  # an unset shell variable must not mean the local engine
        ({"url": "http://me:hush"}, "HOST:PORT"),
        ({"url": "http://me:hush@127.0.0.1:99999"}, "HOST:PORT"),
        ({"url": f"{URL}?key=hush"}, "HOST:PORT"),
        ({"url": URL, "api_key": "hush\nhush"}, "Copy it again"),
        ({"url": URL, "api_key": "hush", "user": "me", "password": "hush"}, "--api-key or --user"),
        ({"url": URL, "cloud_id": "hush"}, "--url or --cloud-id"),
        ({"url": URL, "user": "me"}, "KEPHEX_PASSWORD"),
        ({"url": URL, "fingerprint": "ab:cd"}, "SHA-256"),
        ({"url": URL, "ca_file": "missing.pem"}, "missing.pem"),
        ({"url": URL, "ca_file": __file__}, "PEM certificate"),
        ({"url": "http://127.0.0.1:9200", "ca_file": __file__}, "https://"),
        ({"cloud_id": "hush"}, "cloud id is not valid"),
        ({"api_key": "hush"}, "no server"),
    ],
)
def test_unusable_addresses_are_explained_without_their_secrets(parts, complaint):
    with pytest.raises(UsageError, match=complaint) as raised:
        connect(Address(**parts))
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize("key", ["aWQ6a2V5", "id:key", "ApiKey aWQ6a2V5", "aWQ6a2V5\r\n"])
def test_api_keys_as_people_paste_them(key):
    assert Address(URL, api_key=key).headers() == {"authorization": "ApiKey aWQ6a2V5"}


def test_the_environment_fills_gaps(monkeypatch):
    monkeypatch.setenv("KEPHEX_URL", URL)
    monkeypatch.setenv("KEPHEX_API_KEY", "key")
    assert Address().with_environment() == Address(URL, api_key="key")
    monkeypatch.setenv("KEPHEX_PASSWORD", "hush")
    assert Address(user="me").with_environment() == Address(URL, user="me", password="hush")
    assert Address(cloud_id="x").with_environment().url is None


def test_credentials_inside_the_environments_url_stay_with_that_url(monkeypatch):
    monkeypatch.setenv("KEPHEX_URL", "https://me:hush@127.0.0.1:9200")
    assert Address().with_environment().headers() == basic("me", "hush")
    assert Address(api_key="key").with_environment() == Address(URL, api_key="key")
    assert Address("http://127.0.0.1:9201").with_environment().headers() == {}


def test_credentials_in_the_environment_are_not_sent_to_another_server(monkeypatch):
    monkeypatch.setenv("KEPHEX_URL", URL)
    monkeypatch.setenv("KEPHEX_API_KEY", "key")
    monkeypatch.setenv("KEPHEX_CA_FILE", "ca.pem")
    assert Address("http://127.0.0.1:9201").with_environment() == Address("http://127.0.0.1:9201")
    assert Address(f"{URL}/").with_environment() == Address(URL, api_key="key", ca_file="ca.pem")


def test_a_cloud_id_names_its_host():
    cloud_id = "name:" + base64.b64encode(b"localhost:9243$search$kibana").decode()
    assert connect(Address(cloud_id=cloud_id)).url == "https://search.localhost:9243"


def test_a_path_segment_stays_one_segment():
    assert path("news", "_doc", "a/b?c#d é%") == "/news/_doc/a%2Fb%3Fc%23d%20%C3%A9%25"


@pytest.mark.parametrize("name", ["", "..", "*", "a,b", "_all", "-a", "News", "a b", "a/b", "a:b", "a\n", "é" * 128])
def test_names_that_are_not_one_index_are_refused(name):
    with pytest.raises(UsageError, match="cannot name an index"):
        check_index_name(name)
