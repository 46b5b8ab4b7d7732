"""F1@10 of every variant of the two papers' methods, as the table in docs/papers.md.

    python benchmarks/papers.py FOLDER

FOLDER holds the labelled sets, as NAME.jsonl.gz. The variants that kephex-es does not offer are made here, by
putting the paper's literal step in the place of ours.
"""

import argparse
from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, count, model
from kephex_es.corpus.counts import SQUARES
from kephex_es.evaluation.keyphrases import measure, read_labelled
from kephex_es.ranking import candidates, rank, ranker, soc_pmi, teket
from kephex_es.settings import Settings

SETS = ("inspec-test", "duc2001-test", "semeval2010-test", "theses100")
TEKET, SOC_PMI = Settings("teket", "en"), Settings("soc-pmi", "en")
ONE_WALK = replace(SOC_PMI, restart="collection")


def letters_only(batch, corpus, settings, top):
    is_plain = np.array([word.isalpha() for word in batch.word_texts])[batch.tokens.word]
    batch = replace(batch, tokens=batch.tokens._replace(role=batch.tokens.role * is_plain))
    return teket.score(batch, corpus, settings, top)


def without_frequency(batch, corpus, settings, top):
    found = candidates.find(batch.tokens, batch.words, candidates.ALL)
    spans = found.scored((found.rows["whole"] > 0) & (found.rows["links"] == 0))
    return spans._replace(scores=soc_pmi.weigh(batch, corpus, settings, spans)).scaled()


def literal_logarithm(batch, corpus, settings, top):
    """Σ log R is negative, so its reciprocal gives the same order in positive scores."""
    spans = without_frequency(batch, corpus, settings, top)
    ranks = corpus.ranks[corpus.rows(batch.words.id)][batch.tokens.word] / len(corpus.node_rows)
    sums = np.append(0, np.cumsum(np.log(np.maximum(ranks, 1e-12))))
    scores = (spans.scores > 0) / (sums[spans.first] - sums[spans.first + spans.length])
    return spans._replace(scores=scores.astype(np.float32)).scaled()


def with_tree_edge(batch, corpus, settings, top):
    spans = soc_pmi.score(batch, corpus, settings, top)
    edges = {frozenset(edge) for edge in corpus.forest.tolist()}
    nodes = corpus.nodes[corpus.rows(batch.words.id)][batch.tokens.word].tolist()
    joined = np.append(0, np.cumsum([frozenset(pair) in edges for pair in pairwise(nodes)]))
    has_edge = joined[spans.first + spans.length - 1] > joined[spans.first]
    return spans._replace(scores=spans.scores * (has_edge | (spans.length == 1)))


def scoring(score):
    return patch.dict(ranker._METHODS, dict.fromkeys(("teket", "soc-pmi"), score))


def unstemmed(batch):
    return np.arange(len(batch.words.id), dtype=np.int32)


def printed_variance(rows, documents, weighting):
    return rows[:, SQUARES] * (1 - 1 / documents)


VARIANTS = {
    "**`--method teket`**": (TEKET, None),
    "`--lsaf 3 --mamu 2`, the paper's": (replace(TEKET, lsaf=3, mamu=2), None),
    "`--lsaf 1 --mamu 1`": (replace(TEKET, lsaf=1, mamu=1), None),
    "Words of letters only †": (TEKET, scoring(letters_only)),
    "Plurals folded, no stemming †": (TEKET, patch.object(teket, "stems", unstemmed)),
    "**`--method soc-pmi`**": (SOC_PMI, None),
    **{
        f"`--{option} {value}`": (replace(SOC_PMI, **{option: value}), None)
        for option, values in {
            "weighting": ("tfidf", "mutual-information", "entropy"),
            "ranker": ("sum", "log"),
            "neighbours": ("branching",),
            "restart": ("collection",),
        }.items()
        for value in values
    },
    "Equation 5 as printed †": (SOC_PMI, patch.object(model, "word_weights", printed_variance)),
    "A phrase needs a tree edge †": (SOC_PMI, scoring(with_tree_edge)),
    "No frequency factor †": (SOC_PMI, scoring(without_frequency)),
    "Nearest to the paper: no frequency factor, one walk, mutual information †": (
        replace(ONE_WALK, weighting="mutual-information"),
        scoring(without_frequency),
    ),
    "The same with Σ log R as printed †": (
        replace(ONE_WALK, weighting="mutual-information"),
        scoring(literal_logarithm),
    ),
    "**`--method tfidf`**, the baseline": (Settings("tfidf", "en"), None),
}


def scores(file):
    collection = read_labelled(file)
    batch = analyse([example.document for example in collection], TEKET)
    counts, golds = count(batch), [example.gold for example in collection]
    for settings, change in VARIANTS.values():
        with change or nullcontext():
            ranked = rank(batch, Corpus(counts, settings), settings, 15)
        yield measure(golds, [ranked.phrases[start:end] for start, end in pairwise(ranked.offsets)])["F1@10"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    arguments = parser.parse_args()
    columns = [list(scores(arguments.folder / f"{name}.jsonl.gz")) for name in arguments.sets]
    print(f"| Variant | {' | '.join(arguments.sets)} |\n|---|{'---:|' * len(columns)}")
    for name, *row in zip(VARIANTS, *columns, strict=True):
        print(f"| {name} | {' | '.join(f'{score:.1f}' for score in row)} |")


if __name__ == "__main__":
    main()
