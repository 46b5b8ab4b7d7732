"""A proxy before a real engine that records requests and injects faults.

A fault is a function of the request and of `forward`, which passes a request on to the engine. It returns the reply
to give, or None to hang up.
"""

import http.client
import json
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    content_type: str = "application/json"

    @classmethod
    def of(cls, value, status=200):
        return cls(status, json.dumps(value).encode())


@dataclass
class _Rule:
    fault: object
    path: str
    times: int | None
    after: int


class Proxy:
    def __init__(self, engine_url, tls=None):
        self.requests = []
        self._engine = urlsplit(engine_url).netloc
        self._rules = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def inject(self, fault, path="_bulk", times=1, after=0):
        """Let `after` requests whose path holds `path` pass, then apply `fault` to the next `times` (None: all)."""
        self._rules.append(_Rule(fault, path, times, after))

    def clear(self):
        self._rules = []

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            fault = self._due_fault(request)
        return fault(request, self._forward) if fault else self._forward(request)

    def _due_fault(self, request):
        for rule in self._rules:
            if rule.path not in request.path or rule.times == 0:
                continue
            if rule.after:
                rule.after -= 1
                continue
            if rule.times:
                rule.times -= 1
            return rule.fault
        return None

    def _forward(self, request):
        headers = {name: value for name, value in request.headers.items() if name != "content-length"}
        with closing(http.client.HTTPConnection(self._engine, timeout=120)) as engine:
            engine.request(request.method, request.path, request.body or None, headers)
            reply = engine.getresponse()
            return Reply(reply.status, reply.read(), reply.getheader("content-type", "application/json"))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        self.close_connection = True
        with suppress(ConnectionError):  # either side may have been killed
            if reply := self.server.proxy.answer(Request(self.command, self.path, headers, body)):
                self.send_response(reply.status)
                self.send_header("content-type", reply.content_type)
                self.send_header("content-length", str(len(reply.body)))
                self.end_headers()
                self.wfile.write(reply.body)
                self.close_connection = False

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *arguments):
        pass


BUSY = {"type": "es_rejected_execution_exception", "reason": "rejected execution of coordinating operation"}


def refuse(status, error=BUSY):
    """Answer with an error, without asking the engine."""
    return lambda request, forward: Reply.of({"error": error, "status": status}, status)


def refuse_items(every=3, status=429, error=BUSY):
    """Refuse the first item of a bulk request and each `every`-th after it. The engine gets only the others."""

    def fault(request, forward):
        actions = bulk_actions(request.body)
        passed = b"".join(lines for position, (_, _, lines) in enumerate(actions) if position % every)
        answers = iter(json.loads(forward(replace(request, body=passed)).body)["items"] if passed else ())
        items = [
            next(answers) if position % every else {op: {"status": status, "error": error}}
            for position, (op, _, _) in enumerate(actions)
        ]
        return Reply.of({"errors": True, "items": items})

    return fault


def too_large(limit):
    """Refuse bodies over `limit` bytes with a page of HTML, as a web server does."""
    refusal = Reply(413, b"<html><h1>413 Request Entity Too Large</h1></html>", "text/html")
    return lambda request, forward: refusal if len(request.body) > limit else forward(request)


def lose_reply(request, forward):
    """Let the engine carry the request out, then hang up."""
    forward(request)


def slow(seconds):
    def fault(request, forward):
        time.sleep(seconds)
        return forward(request)

    return fault


class Stall:
    """Hold requests until `released` is set."""

    def __init__(self):
        self.arrived, self.released = threading.Event(), threading.Event()

    def __call__(self, request, forward):
        self.arrived.set()
        self.released.wait()
        return forward(request)


def rewrite(change):
    """Pass the engine's JSON through `change`."""
    return lambda request, forward: Reply.of(change(json.loads(forward(request).body)))


def bulk_actions(body):
    """The operation, the id and the lines of each action in a bulk request."""
    lines = iter(body.splitlines(keepends=True))
    actions = []
    for line in lines:
        ((op, meta),) = json.loads(line).items()
        actions.append((op, meta["_id"], line if op == "delete" else line + next(lines)))
    return actions
