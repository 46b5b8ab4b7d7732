"""``kephex serve``: the explorer."""

import threading
from contextlib import suppress
from typing import Annotated

from typer import Option, launch

from kephex_es.cli import extras, output
from kephex_es.cli.queries import Opened

_PATIENCE = 3.0
"""For how many seconds a request to the engine is tried again, while someone waits at the page."""


def serve(
    reader: Opened,
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="The port.", show_default="8377, or the next free")
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets in the network.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A host name that browsers may use, besides localhost. Repeatable."),
    ] = None,
    in_browser: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Serve a page for exploring an index, and its read-only JSON API."""
    extras.require("web")
    from kephex_es.web import Server

    documents = reader.facets(size=0).total
    reader.connection.patience = _PATIENCE
    server = Server(reader, host, port, allow_host or ())
    if not server.is_private:
        output.say("There is no login: anyone who can reach this address can read the whole index.")
    output.say(f"Exploring {reader.name} ({documents:,} documents) at {server.url}  Press Ctrl-C to stop.")
    if in_browser:
        threading.Thread(target=launch, args=[server.url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
