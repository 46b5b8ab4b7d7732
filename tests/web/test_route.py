"""The short way to a request's function: it answers as FastAPI would, and a slow answer holds up nothing."""

import random
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
import urllib3
import uvicorn
from fastapi import FastAPI

from kephex_es.web import api, create_app, replies
from kephex_es.web.threads import THREADS
from support.proxy import Stall

VALUES = {
    "q": ["", "coral", "power grid", "é+&"],
    "prefix": ["", "co"],
    "id": ["coral-bleaching", "absent", ""],
    "phrase": ["coral reefs", "power grid", ""],
    "where": ["views>=3", "views"],
    "field": ["section", "views"],
    "size": ["0", "3", "3.0", " 3", "101", "-1", "", "three"],
    "offset": ["1", "1.5"],
    "distinctive": ["true", "0", "on", "", "perhaps"],
    "interval": ["year", "", "aeon"],
    "request": ["x"],
    "unknown": ["x"],
}


@pytest.fixture
def both_ways(news):
    """A site with the explorer mounted at /ours, and its functions on FastAPI's own routes at /plain."""
    plain, outer = FastAPI(exception_handlers=replies.HANDLERS), FastAPI()
    plain.state.reader = news
    for route in api.router.routes:
        plain.add_api_route(route.path, route.endpoint, methods=route.methods)
    outer.mount("/ours", create_app(news))
    outer.mount("/plain", plain)
    server = uvicorn.Server(uvicorn.Config(outer, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread.submit(server.run, [listener])
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True


@contextmanager
def stalled(proxy, site, method="GET", endpoint="search", body=None):
    """A request is waiting for the engine."""
    proxy.inject(stall := Stall(), path="_search")
    with ThreadPoolExecutor(1) as thread:
        try:
            waiting = thread.submit(
                urllib3.request, method, f"{site}api/{endpoint}", json=body, retries=False, timeout=None
            )
            assert stall.arrived.wait(120)
            yield waiting
        finally:
            stall.released.set()


def test_any_parameters_are_read_as_fastapi_reads_them(site, both_ways):
    def outcome(way, path):
        reply = urllib3.request("GET", f"{way}api/{path}")
        faulty = re.findall(r"query\.\w+", reply.json()["error"]) if reply.status == 400 else []
        return reply.status, faulty or reply.data

    chance, statuses = random.Random(0), set()
    for _ in range(200):
        given = [(name, chance.choice(VALUES[name])) for name in chance.choices(list(VALUES), k=chance.randrange(7))]
        path = f"{chance.choice(['search', 'facets', 'suggest', 'document', 'related'])}?{urlencode(given)}"
        status, _ = plain = outcome(f"{both_ways}/plain/", path)
        assert outcome(site, path) == outcome(f"{both_ways}/ours/", path) == plain, path
        statuses.add(status)
    assert statuses == {200, 400, 404}


def test_a_slow_query_holds_up_no_other(proxy, proxied_site, records):
    with stalled(proxy, proxied_site) as waiting:
        assert urllib3.request("GET", f"{proxied_site}api/facets", timeout=30).json()["total"] == len(records)
        assert not waiting.done()
    assert waiting.result().json()["total"] == len(records)


def test_more_requests_than_threads_each_get_their_own_answer(proxied_site):
    def ask(size):
        reply = urllib3.request("GET", f"{proxied_site}api/facets?size={size}", timeout=60)
        return len(reply.json()["facets"]) if reply.status == 200 else reply.status

    sizes = [1, 2, 3, -1] * THREADS
    with ThreadPoolExecutor(2 * THREADS) as clients:
        assert list(clients.map(ask, sizes)) == [1, 2, 3, 400] * THREADS


@pytest.mark.parametrize("asked", [("GET", "search"), ("POST", "analyse", {"text": "Coral reefs are bleaching."})])
def test_ctrl_c_does_not_wait_for_a_stalled_engine(proxy, news, asked):
    command = [sys.executable, "-m", "kephex_es", "serve", "--index", news.name, "--url", proxy.url, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            [site] = re.findall(r"http://127.0.0.1:\d+/", process.stderr.readline())
            with stalled(proxy, site, *asked):
                process.send_signal(signal.SIGINT)
                assert "Traceback" not in process.communicate(timeout=30)[1]
                assert process.returncode == 0
        finally:
            process.kill()
