"""``kephex demo``: the whole product on the bundled sample."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import kephex_es
from kephex_es.cli import extras, output, views
from kephex_es.cli.connection import Server
from kephex_es.cli.indexing import open_index, summarise
from kephex_es.errors import install_command

SAMPLE = Path(kephex_es.__file__).parent / "sample" / "articles.jsonl"
ARTICLE = "why-wind-went-to-sea"


def demo(
    server: Server,
    name: Annotated[str, Option("--index", "-i", metavar="NAME", help="The index to put it in.")] = "kephex-demo",
    as_json: output.AsJson = False,
) -> None:
    """Index a bundled sample, then show its facets and one article's related list."""
    index = open_index(name, server)
    output.say("Indexing the sample: short, model-written articles on energy, oceans, health and computing.")
    summarise(index.add(SAMPLE), as_json)
    facets, relatives = index.facets(size=12), index.related(ARTICLE, size=5)
    if as_json:
        output.emit(facets)
        output.emit({"id": ARTICLE, "related": relatives})
        return
    output.line()
    views.facets(facets)
    output.line()
    views.related(f"“{index.show(ARTICLE).title}”", relatives)
    output.line("Try next", "bold")
    where = ["--url", server.url] if server.url else ["--cloud-id", server.cloud_id] if server.cloud_id else []
    for command in (
        ["facets", "--phrase", facets.facets[0].phrase, "--index", name],
        ["search", "battery storage", "--index", name],
        ["related", "--text", "Warm seas are bleaching the coral.", "--index", name],
        ["show", ARTICLE, "--index", name],
        ["index", "YOUR_FILES", "--index", "mine"],
    ):
        output.line(f"  {shlex.join(['kephex', *command, *where])}")
    output.line()
    output.line("Or explore it in a browser", "bold")
    if not extras.is_installed("web"):
        output.line(f"  {install_command('web')}")
    output.line(f"  {shlex.join(['kephex', 'serve', '--index', name, *where])}")
