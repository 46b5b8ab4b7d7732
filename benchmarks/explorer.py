"""The table of docs/explorer.md: how long the page takes to answer.

    python benchmarks/explorer.py FILE [--documents 20000] [--rounds 30] [--url URL]

FILE is any source with that many documents. Chromium must be on the PATH, or named by --chromium.
"""

import argparse
import random
import re
import secrets
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from kephex_es.documents import documents_of
from kephex_es.index import Index
from kephex_es.sources import read

WARM_UP = 10
"""Rounds that are not counted, in which the engine compiles its code."""

TIMED = """async ([selector, text, act]) => {
  const element = document.querySelector(selector);
  if (!element) return null;
  if (text) element.value = text;
  const start = performance.now();
  const drawn = new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
      if (document.querySelector("[aria-busy=true]")) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(resolve));
    });
    watcher.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
  });
  if (act === "back") history.back();
  else if (act === "submit") element.form.requestSubmit();
  else element.dispatchEvent(new MouseEvent(act, { bubbles: true, cancelable: true }));
  await drawn;
  const failure = document.querySelector(".failure");
  if (failure) throw new Error(failure.textContent);
  return performance.now() - start;
}"""


@contextmanager
def served(index: Index) -> Iterator[str]:
    command = ["kephex_es", "serve", "--index", index.name, "--url", index.connection.url, "--port", "0"]
    with subprocess.Popen([sys.executable, "-m", *command], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield re.findall(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()


def interactions(page: Page, site: str, index: Index, phrases: list[str]) -> None:
    times = defaultdict(list)
    for number, phrase in enumerate(phrases):
        text = index.show(index.search(phrases=[phrase]).hits[0].id).text
        page.goto(site)
        page.locator("#map a").first.wait_for()
        page.locator("[aria-busy=true]").first.wait_for(state="detached")
        for name, *step in [
            ("Suggestions", "#words", phrase[:4], "input"),
            ("Search", "#words", phrase, "submit"),
            ("Next page", ".pager a[href]", "", "click"),
            ("Distinctive phrases", "#order a:last-child", "", "click"),
            ("Choose a keyphrase", "#facets a", "", "click"),
            ("Open a document", ".hits h3 a", "", "click"),
            ("Follow a related one", "#related h3 a", "", "click"),
            ("Back", "body", "", "back"),
            (None, "#back", "", "click"),
            ("Remove a chip", ".chip", "", "click"),
            ("Choose a period", ".bars a[href]", "", "click"),
        ]:
            if (taken := page.evaluate(TIMED, step)) and name and number >= WARM_UP:
                times[name].append(taken)
        with page.expect_response("**/api/analyse", timeout=120_000):
            page.click("#to-paste")
        if (taken := page.evaluate(TIMED, ["#pasted", text, "submit"])) and number >= WARM_UP:
            times["Try a text"].append(taken)
    print("| Interaction | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, own in times.items():
        print(f"| {name} | {statistics.median(own):.0f} | {sorted(own)[int(0.95 * (len(own) - 1))]:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--documents", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--url", help="An engine with no login. By default KEPHEX_URL, or else the local engine.")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    arguments = parser.parse_args()
    with Index(f"kephex-benchmark-{secrets.token_hex(4)}", arguments.url) as index:
        report = index.add(islice(documents_of(read(arguments.file)), arguments.documents))
        try:
            print(f"{report.indexed:,} documents\n")
            phrases = [facet.phrase for facet in index.facets(size=WARM_UP + arguments.rounds).facets]
            random.Random(0).shuffle(phrases)
            with served(index) as site, sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=arguments.chromium)
                interactions(browser.new_page(viewport={"width": 1440, "height": 900}), site, index, phrases)
        finally:
            index.drop()


if __name__ == "__main__":
    main()
