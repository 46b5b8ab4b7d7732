"""One request and its reply, over a transport of our own or through the user's client.

The client's API methods insist on Elasticsearch of their own major version. The transport underneath speaks to every
engine, and imports in a quarter of the time.
"""

import json
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import elastic_transport as transport
from elastic_transport.client_utils import parse_cloud_id, url_to_node_config

from kephex_es.engine.address import Address
from kephex_es.engine.refusals import NoReplyError, not_an_engine
from kephex_es.errors import EngineError, UsageError

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch

CONNECT_SECONDS = 10
REPLY_SECONDS = 120
CONNECTIONS = 16


class OwnWire:
    """A transport opened from an address."""

    def __init__(self, address: Address) -> None:
        self.address: Address | None = address
        self.url = address.url or _cloud_url(address.cloud_id or "")
        try:
            self._config = replace(
                url_to_node_config(self.url, use_default_ports_for_scheme=True),
                headers={"accept": "application/json", **address.headers()},
                ssl_context=_trusting(address.ca_file) if address.ca_file else None,
                ssl_assert_fingerprint=address.fingerprint,
                http_compress=bool(address.cloud_id),
                connections_per_node=CONNECTIONS,
                request_timeout=REPLY_SECONDS,
            )
        except ValueError as error:
            raise UsageError(f"Cannot use {self.url}: {error}") from None
        self._node = transport.Urllib3HttpNode(self._config)
        self._was_reached = False

    def send(self, method: str, target: str, body: bytes | None, media_type: str) -> tuple[int, bytes]:
        if not self._was_reached:
            self._knock()
        headers = transport.HttpHeaders({"content-type": media_type}) if body else None
        with _explained(self.url):
            meta, raw = self._node.perform_request(method, target, body, headers)
        return meta.status, raw

    def _knock(self) -> None:
        """The transport has one timeout for connecting and for replies, too long to wait for a wrong address."""
        try:
            socket.create_connection((self._config.host, self._config.port), CONNECT_SECONDS).close()
        except OSError as error:
            raise EngineError(_unreachable(self.url, error)) from error
        self._was_reached = True

    def close(self) -> None:
        self._node.close()


class ClientWire:
    """The user's own client, which keeps its credentials to itself."""

    def __init__(self, client: "Elasticsearch") -> None:
        self.address: Address | None = None
        self._client = client.options(max_retries=0, request_timeout=REPLY_SECONDS)
        self.url = next(iter(client.transport.node_pool.all())).base_url

    def send(self, method: str, target: str, body: bytes | None, media_type: str) -> tuple[int, bytes]:
        from elasticsearch import ApiError, UnsupportedProductError

        # Version 8 of the API is the one that both majors of the client and of the server speak.
        vendor = "application/vnd.elasticsearch+{}; compatible-with=8".format
        headers = {"accept": vendor("json")}
        if body:
            headers["content-type"] = vendor(media_type.removeprefix("application/"))
        try:
            with _explained(self.url):
                reply = self._client.perform_request(method, target, headers=headers, body=body)
        except ApiError as error:
            if isinstance(error, UnsupportedProductError) or error.meta.status == 406:
                raise UsageError(f"The client speaks only to Elasticsearch. Pass url={self.url!r} instead.") from None
            return error.meta.status, json.dumps(error.body).encode()
        return reply.meta.status, json.dumps(reply.body).encode()  # the client gives no access to the bytes

    def close(self) -> None:
        """The client is its owner's to close."""


@contextmanager
def _explained(url: str) -> Iterator[None]:
    try:
        yield
    except transport.TlsError as error:
        raise _tls_failure(url, str(error.message)) from error
    except transport.ConnectionTimeout as error:
        raise NoReplyError(f"The engine at {url} did not answer in time. Check the address and its health.") from error
    except transport.ConnectionError as error:
        raise NoReplyError(_unreachable(url, error)) from error
    except transport.SerializationError:
        raise not_an_engine(url) from None


def _tls_failure(url: str, detail: str) -> EngineError:
    if "WRONG_VERSION_NUMBER" in detail or "record layer failure" in detail:
        return EngineError(f"{url} does not use TLS. Start the URL with http://.")
    if "EOF" in detail:
        return NoReplyError(f"The connection to {url} was cut. Check that the engine is running.")
    cause = re.sub(r"^\[.*?\] |certificate verify failed: | \(_ssl.*", "", detail).rstrip(".")
    if re.search("mismatch|doesn't match", cause):
        fix = "Use the host name that it was issued for"
    else:
        fix = "Give its authority's certificate with --ca-file, or that certificate's --fingerprint"
    return EngineError(f"Cannot verify the certificate of {url}: {cause}. {fix}.")


def _unreachable(url: str, error: BaseException) -> str:
    while not isinstance(error, OSError) and (underlying := error.__cause__ or error.__context__):
        error = underlying
    if isinstance(error, ConnectionResetError) and url.startswith("http:"):
        return f"Cannot reach {url}: it hung up without an answer. If the engine uses TLS, start the URL with https://."
    cause = getattr(error, "strerror", None) or error
    return f"Cannot reach {url}: {cause}. Check the address, and that the engine is running."


def _trusting(ca_file: str | Path) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=Path(ca_file).expanduser())
    except OSError as error:
        raise UsageError(f"{ca_file} is not a readable PEM certificate: {error.strerror}.") from None
    # This flag rejects the authorities that Elasticsearch 8.16 and earlier generate.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _cloud_url(cloud_id: str) -> str:
    with suppress(ValueError):
        if place := parse_cloud_id(cloud_id).es_address:
            return "https://{}:{}".format(*place)
    raise UsageError("The cloud id is not valid. Copy it whole from the deployment's page.")
