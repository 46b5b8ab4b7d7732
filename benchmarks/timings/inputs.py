"""The files that are timed. Each is written once, as plain JSON Lines with `id`, `title` and `text`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from kephex_es.documents import documents_of
from kephex_es.sources import read
from timings.recipe import abstracts

Record = dict[str, Any]

COLLECTIONS = {
    "abstracts": ["related/arxiv"],
    "news": ["related/bbc", "keyphrases/duc2001-test", "keyphrases/duc2001-train"],
    "papers": ["keyphrases/krapivin-test", "keyphrases/krapivin-train"],
}


@dataclass(frozen=True)
class Input:
    path: Path

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as lines:
            yield from map(orjson.loads, lines)

    @cached_property
    def documents(self) -> int:
        with self.path.open("rb") as lines:
            return sum(1 for _ in lines)

    @cached_property
    def words(self) -> int:
        return sum(len(record["title"].split()) + len(record["text"].split()) for record in self)


@dataclass(frozen=True)
class Inputs:
    data: Path
    folder: Path
    scale: float

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def collection(self, name: str) -> Input:
        return self.saved(name, islice(self._records(name), 0, None, max(1, round(1 / self.scale))))

    def page(self) -> Input:
        """One news article."""
        return self.first("news", 1)

    def first(self, collection: str, count: int) -> Input:
        return self.saved(f"{collection}-first-{count}", islice(self._records(collection), count))

    def sample(self, source: Input, words: int) -> Input:
        """About `words` words, from documents spread evenly over `source`."""
        return self.saved(f"{source.path.stem}-{words}", islice(source, 0, None, max(1, source.words // words)))

    def generated(self, count: int) -> Input:
        """`count` abstracts. A smaller number gives the start of a larger one."""
        return self.saved(f"generated-{count}", islice(abstracts(self._records("abstracts")), count))

    def tweets(self) -> Input:
        """The titles of the abstracts, each as a document."""
        titles = ({"id": each["id"], "title": "", "text": each["title"]} for each in self.collection("abstracts"))
        return self.saved("tweets", titles)

    def book(self, words: int) -> Input:
        """One document of `words` words, from papers laid end to end."""

        def records() -> Iterator[Record]:
            text = "\n\n".join(record["text"] for record in self._records("papers"))
            yield {"id": "book", "title": "", "text": text.removesuffix(text.split(maxsplit=words)[-1])}

        return self.saved(f"book-{words}", records())

    def saved(self, name: str, records: Iterable[Record]) -> Input:
        path = self.folder / f"{name}.jsonl"
        if not path.exists():
            partial = path.with_suffix(".partial")
            with partial.open("wb") as file:
                file.writelines(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
            partial.replace(path)
        return Input(path)

    def _records(self, name: str) -> Iterator[Record]:
        for document in documents_of(read([self.data / f"{file}.jsonl.gz" for file in COLLECTIONS[name]])):
            category = {"category": document.fields["category"]} if name == "abstracts" else {}
            yield {"id": document.id, "title": document.title, "text": document.text, **category}
