"""The other extractors, used as their own documentation shows.

python peers.py PEER INPUT OUTPUT       JSON Lines in, JSON Lines out
python peers.py PEER INPUT URL INDEX    JSON Lines in, documents with keyphrases into an index
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import orjson

TOP = 10
_TEXTRANKS = ("BaseTextRank", "PositionRank", "SingleRank", "TopicalPageRank", "BiasedTextRank", "MultipartiteRank")
NAMES = (*(f"rapid-textrank {method}" for method in _TEXTRANKS), "yake-rust", "yake")

Extractor = Callable[[str], list[tuple[str, float]]]


def extractor(name: str) -> Extractor:
    if name == "yake":
        import yake

        return yake.KeywordExtractor(lan="en", top=TOP).extract_keywords
    if name == "yake-rust":
        import yake_rust

        best = yake_rust.Yake(language="en").get_n_best
        return lambda text: best(text, n=TOP)
    import rapid_textrank

    rank = getattr(rapid_textrank, name.split()[1])(top_n=TOP, language="en").extract_keywords
    return lambda text: [(phrase.text, phrase.score) for phrase in rank(text).phrases]


def extracted(extract: Extractor, source: Path) -> Iterator[tuple[dict[str, Any], list[tuple[str, float]]]]:
    with source.open("rb") as lines:
        for record in map(orjson.loads, lines):
            yield record, extract(f"{record['title']}\n{record['text']}")


def write(extract: Extractor, source: Path, destination: Path) -> None:
    with destination.open("wb") as file:
        for record, found in extracted(extract, source):
            keyphrases = [{"phrase": phrase, "score": float(score)} for phrase, score in found]
            file.write(orjson.dumps({"id": record["id"], "keyphrases": keyphrases}, option=orjson.OPT_APPEND_NEWLINE))


def load(extract: Extractor, source: Path, url: str, index: str) -> None:
    from opensearchpy import OpenSearch, helpers  # its helpers.bulk is Elasticsearch's, and speaks to both engines

    client = OpenSearch(url, timeout=120)
    fields = {"title": {"type": "text"}, "text": {"type": "text"}, "phrases": {"type": "keyword"}}
    client.indices.create(index=index, body={"mappings": {"dynamic": False, "properties": fields}})
    actions = (
        {"_index": index, "_id": record["id"], "_source": record | {"phrases": [phrase for phrase, _ in found]}}
        for record, found in extracted(extract, source)
    )
    helpers.bulk(client, actions)
    client.indices.refresh(index=index)


if __name__ == "__main__":
    peer, source, *destination = sys.argv[1:]
    if len(destination) == 1:
        write(extractor(peer), Path(source), Path(*destination))
    else:
        load(extractor(peer), Path(source), *destination)
