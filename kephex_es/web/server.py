"""Listening for browsers."""

import errno
import ipaddress
import logging
import socket
from asyncio import CancelledError
from collections.abc import Iterable

import uvicorn

from kephex_es.errors import KephexError
from kephex_es.queries import Reader
from kephex_es.web.app import create_app

USUAL_PORTS = range(8377, 8387)
LAST_REPLY_SECONDS = 2


class Server:
    """The explorer of one index. It takes its port at once, so `url` can be opened before `run` is called.

    With no `port` it takes the first free one of `USUAL_PORTS`; 0 is any free port.
    """

    def __init__(
        self, reader: Reader, host: str = "127.0.0.1", port: int | None = None, hosts: Iterable[str] = ()
    ) -> None:
        config = uvicorn.Config(
            create_app(reader, [host, *hosts]),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=LAST_REPLY_SECONDS,
            server_header=False,
            access_log=False,
            proxy_headers=False,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_no_cancellation)
        self._uvicorn = uvicorn.Server(config)
        self._socket = _listen(host, USUAL_PORTS if port is None else [port])
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_private = address.is_loopback
        """Whether only this machine can reach it."""
        shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{port}/"

    def run(self) -> None:
        """Answer requests until Ctrl-C, or until another thread calls `stop`."""
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """A request that is cut off when the server stops needs no traceback."""
    return not (record.exc_info and record.exc_info[0] is CancelledError)


def _listen(host: str, ports: Iterable[int]) -> socket.socket:
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise KephexError(f"Cannot listen on {host!r}: {error.strerror}. Check --host and --port.") from None
        else:
            # Connections inherit this. Without it, the body of each reply waits 40 ms for its headers' receipt.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise KephexError(f"Port {port} is in use. Choose another with --port.")
