"""The application: the API, the page's files and the guard around both."""

from collections.abc import Iterable
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

import kephex_es
from kephex_es.queries import Reader
from kephex_es.web import api, replies
from kephex_es.web.guard import Guard
from kephex_es.web.route import Shortcut


def create_app(reader: Reader, hosts: Iterable[str] = ()) -> FastAPI:
    """An ASGI application for one index. It answers to IP addresses, to `localhost` and to the names in `hosts`."""
    app = FastAPI(
        title="kephex-es",
        version=kephex_es.__version__,
        description=api.__doc__ or "",
        openapi_url="/api/openapi.json",
        docs_url=None,  # both of FastAPI's viewers load scripts from other hosts
        redoc_url=None,
        exception_handlers=replies.HANDLERS,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.reader = reader
    app.router.routes += api.router.routes  # an included router is one more layer for each request
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Shortcut, routes=api.router.routes)
    app.add_middleware(Guard, hosts=hosts)
    return app
