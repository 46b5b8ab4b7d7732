"""The tables of docs/related.md: nDCG@10 of related lists, with each kind of evidence in turn, and their latency.

    python benchmarks/related.py FOLDER [--url URL] [--sets cisi bbc] [--latency 200000]

FOLDER holds one JSON Lines file a collection, plain or gzipped, with `id`, `title`, `text`, and `category` or `groups`.
"""

import argparse
import hashlib
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from kephex_es.documents import Document
from kephex_es.engine import Address, Connection, connect
from kephex_es.evaluation.related import MORE_LIKE_THIS, MOST_QUESTIONS, compare, contenders, score_related
from kephex_es.extraction import documents_of
from kephex_es.queries import Mix
from kephex_es.settings import Settings
from kephex_es.sources import ReadOptions, read

MIXES = {
    "phrases": Mix(words=False, neighbours=False),
    "words": Mix(phrases=0, neighbours=False),
    "phrases + words": Mix(neighbours=False),
    "words + neighbours": Mix(phrases=0),
    "all three": Mix(),
}


def load(file: Path) -> list[Document]:
    return list(documents_of(read(file, ReadOptions(id_field="id", title_field="title", text_fields=("text",)))))


def quality(files: dict[str, Path], connection: Connection) -> None:
    heading(["Collection", *MORE_LIKE_THIS, *MIXES, "lead"])
    rows = []
    for name, file in files.items():
        documents = load(file)
        field = "category" if "category" in documents[0].fields else "groups"
        scores = {score.method: score.ndcg for score in score_related(documents, field, connection, mixes=MIXES)}
        lead = scores["all three"] - max(scores[method] for method in MORE_LIKE_THIS)
        rows.append([*(scores[method] for method in (*MORE_LIKE_THIS, *MIXES)), lead])
        row([name, *rows[-1]])
    row(["mean", *map(fmean, zip(*rows, strict=True))])


def latency(file: Path, sizes: list[int], connection: Connection) -> None:
    heading(["Documents", "Method", "Median, ms", "95th percentile, ms"])
    originals = load(file)
    for size in sizes:
        documents = grown(originals, size)
        asked = sorted((each.id for each in documents), key=lambda id: hashlib.sha256(id.encode()).digest())
        with contenders(documents, connection, Settings(), {"kephex": Mix()}) as methods:
            questions = {id: {id} for id in asked[:MOST_QUESTIONS]}
            compare(methods, questions)  # warms the engine
            for score in compare(methods, questions):
                row([f"{size:,}", score.method, score.median_ms, score.p95_ms])


def grown(originals: list[Document], size: int) -> list[Document]:
    """`size` documents. Each new one joins half the sentences of two others, so that none is a copy."""
    chance = random.Random(0)

    def half(document: Document) -> list[str]:
        sentences = document.text.split(". ")
        return chance.sample(sentences, (len(sentences) + 1) // 2)

    documents = originals[:size]
    while len(documents) < size:
        first, second = chance.sample(originals, 2)
        documents.append(replace(first, id=f"mixed-{len(documents)}", text=". ".join(half(first) + half(second))))
    return documents


def heading(names: list[str]) -> None:
    row(names)
    row(["---"] * len(names))


def row(cells: Iterable[str | float]) -> None:
    print("|", " | ".join(cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", help="The engine. By default KEPHEX_URL, or else the local engine.")
    parser.add_argument("--sets", nargs="+", metavar="NAME", help="Only these collections.")
    parser.add_argument(
        "--latency", nargs="+", type=int, metavar="N", help="Time the largest collection at these sizes instead."
    )
    arguments = parser.parse_args()
    files = {file.name.partition(".")[0]: file for file in sorted(arguments.folder.glob("*.jsonl*"))}
    if missing := set(arguments.sets or ()) - set(files) or not files:
        parser.error(f"{arguments.folder} has no collection {'at all' if missing is True else sorted(missing)}")
    files = {name: files[name] for name in arguments.sets or files}
    connection = connect(Address(arguments.url))
    if arguments.latency:
        latency(max(files.values(), key=lambda file: file.stat().st_size), arguments.latency, connection)
    else:
        quality(files, connection)


if __name__ == "__main__":
    main()
