"""Running the explorer, and a real browser to look at it with."""

import os
import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from kephex_es.web import Server

NAMES = ("chromium", "chromium-browser", "google-chrome")


def find_chromium():
    """KEPHEX_TEST_CHROMIUM, or else a browser on the PATH."""
    return os.environ.get("KEPHEX_TEST_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@contextmanager
def serving(reader, **options):
    """Gives the URL of an explorer in this process."""
    server = Server(reader, port=0, **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()
