"""The table of docs/related.md: nDCG@10 of related lists, with each kind of evidence in turn.

    python benchmarks/related.py FOLDER [--url URL] [--sets cisi bbc]

FOLDER holds one JSON Lines file a collection, plain or gzipped, with `id`, `title`, `text`, and `category` or `groups`.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from kephex_es.documents import Document, documents_of
from kephex_es.engine import Address, Connection, connect
from kephex_es.evaluation.related import MORE_LIKE_THIS, score_related
from kephex_es.queries import Mix
from kephex_es.sources import ReadOptions, read

MIXES = {
    "phrases": Mix(words=False, neighbours=False, themes=False),
    "words": Mix(phrases=0, neighbours=False, themes=False),
    "phrases + words": Mix(neighbours=False, themes=False),
    "+ neighbours": Mix(themes=False),
    "+ themes": Mix(),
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
        lead = scores["+ themes"] - max(scores[method] for method in MORE_LIKE_THIS)
        rows.append([*(scores[method] for method in (*MORE_LIKE_THIS, *MIXES)), lead])
        row([name, *rows[-1]])
    row(["mean", *map(fmean, zip(*rows, strict=True))])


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
    arguments = parser.parse_args()
    files = {file.name.partition(".")[0]: file for file in sorted(arguments.folder.glob("*.jsonl*"))}
    if not files or not files.keys() >= set(arguments.sets or ()):
        parser.error(f"The collections in {arguments.folder} are: {', '.join(files) or 'none'}.")
    quality({name: files[name] for name in arguments.sets or files}, connect(Address(arguments.url)))


if __name__ == "__main__":
    main()
