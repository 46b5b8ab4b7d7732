"""The results of queries, laid out for people."""

from typing import TYPE_CHECKING

import orjson

from kephex_es.cli import output

if TYPE_CHECKING:
    from kephex_es.queries import Facet, Facets, Page, Relative, Segment, Stored, Timeline

_BAR = 30
_REASONS = 4


def facets(found: "Facets") -> None:
    if not found.total:
        output.say("No document matches.")
        return
    if any(facet.overall for facet in found.facets):
        rows = ((facet.phrase, facet.count, facet.overall) for facet in found.facets)
        output.table(["Keyphrase", "Here", "In all"], rows, _documents(found.total))
    else:
        _counts(found.facets, _documents(found.total))
    for name, values in found.fields.items():
        output.line()
        output.table([name, "Documents"], ((value.value, value.count) for value in values))
    if found.timeline:
        _timeline(found.timeline)
    if found.error_bound:
        output.say(f"The index has several shards, so a count may be too low by up to {found.error_bound:,}.")


def related(heading: str, relatives: "list[Relative]") -> None:
    if not relatives:
        output.say(f"No document has a keyphrase or a telling word in common with {heading}.")
        return
    rows = [(relative.id, _title(relative), relative.score, _reasons(relative)) for relative in relatives]
    output.table(["Id", "Title", "Score", "In common"], rows, f"Related to {heading}")
    output.line()


def page(found: "Page") -> None:
    if not found.hits:
        output.say(f"{_documents(found.total)} found, none on this page." if found.total else "No document matches.")
    for rank, hit in enumerate(found.hits, found.offset + 1):
        output.line(f"{rank}. {' '.join(hit.title.split()) or hit.id}", "bold")
        details = [hit.id, *(f"{name}: {_written(value)}" for name, value in hit.fields.items())]
        output.line("   " + " · ".join([*details, ", ".join(hit.phrases[:_REASONS])]).strip(" ·"), "dim")
        _passage(hit.snippet)
        output.line()
    if found.hits:
        output.line(f"{found.offset + 1:,} to {found.offset + len(found.hits):,} of {_documents(found.total)}", "dim")
    if found.facets and found.total:
        output.line()
        _counts(found.facets.facets)


def suggestions(prefix: str, found: "list[Facet]") -> None:
    if found:
        _counts(found)
    else:
        output.say(f"No keyphrase has a word that starts with {prefix!r}.")


def document(stored: "Stored") -> None:
    output.line(stored.title or stored.id, "bold")
    for name, value in ({"id": stored.id} | stored.fields).items():
        output.line(f"{name}: {_written(value)}", "dim")
    output.line(f"\n{stored.text}\n")
    output.table(["Keyphrase", "Score"], ((found.phrase, float(found.score)) for found in stored.keyphrases))


def _counts(found: "list[Facet]", title: str | None = None) -> None:
    output.table(["Keyphrase", "Documents"], ((facet.phrase, facet.count) for facet in found), title)


def _timeline(timeline: "Timeline") -> None:
    most = max((period.count for period in timeline.periods), default=1)
    digits = {"year": 4, "quarter": 7, "month": 7}.get(timeline.interval)
    rows = ((period.start[:digits], period.count, "▇" * -(-_BAR * period.count // most)) for period in timeline.periods)
    output.line()
    output.table([f"{timeline.field}, by {timeline.interval}", "Documents", ""], rows)


def _passage(segments: "list[Segment]") -> None:
    from rich.padding import Padding
    from rich.text import Text

    parts = ((output.printable(segment.text), "bold yellow" if segment.match else "") for segment in segments)
    output.console().print(Padding(Text.assemble(*parts), (0, 0, 0, 3), expand=False))


def _title(relative: "Relative") -> str:
    copies = len(relative.copies)
    return relative.title + (f" (and {copies:,} {'copy' if copies == 1 else 'copies'})" if copies else "")


def _reasons(relative: "Relative") -> str:
    """Shared keyphrases, and in brackets the words that make up for too few."""
    words = relative.words[: max(0, _REASONS - len(relative.shared))]
    return ", ".join(relative.shared[:_REASONS]) + (f" ({', '.join(words)})" if words else "") or "(kindred words)"


def _documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def _written(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else orjson.dumps(value).decode()
