"""What every request must satisfy, and what every reply tells the browser."""

import re
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kephex_es.web.replies import problem

LONGEST_QUERY_STRING = 32_000

_POLICY = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_POLICY_HEADERS = Headers(_POLICY).raw
_PORT = re.compile(r":[0-9]*$")
_IP_ADDRESS = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){3}|\[[0-9a-f:.]+\]")


class Guard:
    """Refuses long query strings, and host names that it was not given.

    Another site can point a name of its own at this machine, and so read the index through a visitor's browser.
    It cannot do that with an IP address, so those need no listing.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._names = {"localhost", *map(_name_of, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_POLICY_HEADERS]
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_policy)

    def _refusal(self, scope: Scope) -> Response | None:
        name = _name_of(Headers(scope=scope).get("host", ""))
        if name not in self._names and not _IP_ADDRESS.fullmatch(name):
            return problem(421, f"This server does not answer to the name {name!r}. Add it with --allow-host.")
        if len(scope["query_string"]) > LONGEST_QUERY_STRING:
            return problem(414, f"The parameters are over {LONGEST_QUERY_STRING:,} bytes. Send fewer.")
        return None


def _name_of(host: str) -> str:
    return _PORT.sub("", host).lower()
