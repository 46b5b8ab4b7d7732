"""Quality and speed of every method beside its peers, in one run: the first table of docs/keyphrases.md.

    PYO3_USE_ABI3_FORWARD_COMPATIBILITY=1 pip install -e ".[bench]" keybert
    python benchmarks/keyphrases.py FOLDER

FOLDER holds the labelled sets, as NAME.jsonl.gz.
"""

import os
import time
from functools import partial
from pathlib import Path
from typing import get_args

os.environ.update(RAYON_NUM_THREADS="1", OMP_NUM_THREADS="1")

import keybert
import rapid_textrank
import typer
import yake
import yake_rust

import kephex_es as kephex
from kephex_es.evaluation.keyphrases import measure, read_labelled
from kephex_es.settings import Method

SETS = ("inspec-test", "duc2001-test", "semeval2010-test", "krapivin-test", "theses100")
TOP = 15
SAMPLE = 10
"""The slow peers read only this many documents of each set, evenly spaced."""


def ours(method, documents):
    results = kephex.extract(documents, method=method, top=TOP, workers=1)
    return [[own.phrase for own in result.keyphrases] for result in results]


def one_by_one(extract):
    return lambda documents: [extract(f"{document.title}\n\n{document.text}".strip()) for document in documents]


def textrank(name):
    extractor = getattr(rapid_textrank, name)(top_n=TOP, language="en")
    return one_by_one(lambda text: [phrase.text for phrase in extractor.extract_keywords(text).phrases])


def extractors():
    """Each one's name, its function from documents to lists, and whether it gets only the sample."""
    for method in get_args(Method):
        yield f"kephex `{method}`", partial(ours, method), False
    for name in ("BaseTextRank", "PositionRank", "SingleRank", "MultipartiteRank"):
        yield f"rapid-textrank {name}", textrank(name), name == "MultipartiteRank"
    rust, python = yake_rust.Yake(language="en", ngrams=3), yake.KeywordExtractor(lan="en", top=TOP)
    yield "yake-rust", one_by_one(lambda text: [phrase for phrase, _ in rust.get_n_best(text, n=TOP)]), False
    yield "yake", one_by_one(lambda text: [phrase for phrase, _ in python.extract_keywords(text)]), True
    model = keybert.KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    keywords = partial(model.extract_keywords, keyphrase_ngram_range=(1, 2), top_n=TOP)
    yield "KeyBERT, all-MiniLM-L6-v2", one_by_one(lambda text: [phrase for phrase, _ in keywords(text)]), True
    yield "kephex `blend`", partial(ours, "blend"), True


def main(folder: Path) -> None:
    collections = [read_labelled(folder / f"{name}.jsonl.gz") for name in SETS]
    print("| Method |", " | ".join(SETS), "| Words a second |\n" + "|---" * (len(SETS) + 2) + "|")
    for name, extract, is_sampled in extractors():
        extract([example.document for example in collections[0][:30]])
        scores, words, seconds = [], 0, 0.0
        for whole in collections:
            collection = whole[:: len(whole) // SAMPLE][:SAMPLE] if is_sampled else whole
            documents = [example.document for example in collection]
            started = time.process_time()
            lists = extract(documents)
            seconds += time.process_time() - started
            words += sum(len(f"{document.title} {document.text}".split()) for document in documents)
            scores.append(f"{measure([example.gold for example in collection], lists)['F1@10']:.1f}")
        speed = f"{float(f'{words / seconds:.2g}'):,.0f}"
        print(f"| {name}{' (sample)' * is_sampled} |", " | ".join(scores), f"| {speed} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
