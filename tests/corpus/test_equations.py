"""The SOC-PMI paper's equations and rankers, on corpora small enough to work out by hand or by plain loops."""

import random
from collections import Counter
from itertools import pairwise
from math import log, log1p, log2, sqrt

import networkx as nx
import numpy as np
import pytest

from kephex_es.corpus import Corpus, count
from kephex_es.corpus.similarity import between
from kephex_es.ranking import soc_pmi, wording
from kephex_es.settings import Settings
from support.tagged import tagged

TEXTS = ["wind farm grid, wind farm, wind", "wind turbine grid, coal", "solar farm, coal, coal"]
"""14 words. wind 3+1+0, farm 2+0+1, grid 1+1+0, turbine 0+1+0, coal 0+1+2, solar 0+0+1."""


class Model:
    def __init__(self, texts, **choices):
        self.batch, self.settings = tagged(texts), Settings("soc-pmi", **choices)
        self.corpus = Corpus(count(self.batch), self.settings)
        self.words = self.corpus.names(self.corpus.node_rows)

    def by_word(self, values):
        return dict(zip(self.words, values[self.corpus.node_rows].tolist(), strict=True))

    def similarity(self, first, second):
        return between(self.corpus.similarity, *np.array([[self.words.index(first)], [self.words.index(second)]]))[0]

    def scores(self, document):
        spans = soc_pmi.score(self.batch, self.corpus, self.settings, 10)
        pairs = list(zip(wording.identities(self.batch, spans).texts(), spans.scores.tolist(), strict=True))
        return {phrase: score for phrase, score in pairs[slice(*spans.offsets[document : document + 2])] if score}


class Plain:
    """The equations as they are printed, but for the readings in docs/papers.md."""

    def __init__(self, texts, neighbours="frequency"):
        self.documents = [Counter(text.replace(",", " ").split()) for text in texts]
        self.f, self.neighbours = sum(self.documents, Counter()), neighbours
        pairs = (pair for text in texts for part in text.split(",") for pair in pairwise(part.split()))
        self.graph = nx.empty_graph(self.f)
        for (first, second), together in Counter(tuple(sorted(pair)) for pair in pairs).items():
            if first != second:
                self.graph.add_edge(first, second, count=together, weight=together / (self.f[first] + self.f[second]))

    def pmi(self, first, second):
        return log2(self.graph[first][second]["count"] * self.f.total() / (self.f[first] * self.f[second]))

    def mu(self, word):
        beta = self.graph.degree[word]
        if self.neighbours == "frequency":
            return max(1, int(log(self.f[word]) ** 2 * log2(len(self.f)) / 5))
        idf = log(len(self.documents) / sum(word in document for document in self.documents))
        return max(1, int(log(self.f[word] / max(beta * idf, 1e-9)) * beta / 5))

    def half(self, first, second, order):
        nearest = sorted(self.graph[first], key=lambda word: (-round(self.pmi(word, first), 9), order.index(word)))
        shared = [word for word in nearest[: self.mu(first)] if word in self.graph[second]]
        return sum(
            log1p(self.pmi(word, second) / (self.graph.degree[word] * self.graph.degree[second]))
            for word in shared
            if self.pmi(word, first) > 0 and self.pmi(word, second) > 0
        ) / self.mu(first)

    def similarity(self, first, second, order):
        return self.half(first, second, order) + self.half(second, first, order)


@pytest.mark.parametrize(
    ("weighting", "wind", "grid", "solar"),
    [
        ("tfidf", 4 * log(3 / 2), 2 * log(3 / 2), log(3)),
        ("mutual-information", 4 / 14 * (0.75 * log(2.25) + 0.25 * log(0.75)), 2 / 14 * log(1.5), 1 / 14 * log(3)),
        ("entropy", 1 + (0.75 * log(0.75) + 0.25 * log(0.25)) / log(3), 1 + log(0.5) / log(3), 1),
        ("variance", 9 + 1 - 16 / 3, 1 + 1 - 4 / 3, 1 - 1 / 3),
    ],
)
def test_equations_1_to_5(weighting, wind, grid, solar):
    model = Model(TEXTS, weighting=weighting)
    weights = model.by_word(model.corpus.weights)
    assert [weights["wind"], weights["grid"], weights["solar"]] == pytest.approx([wind, grid, solar], rel=1e-4)


def test_edges_and_the_forest():
    model = Model(TEXTS)
    graph, name = model.corpus.graph, model.words.__getitem__
    edges = zip(map(name, graph.sources), map(name, graph.targets), graph.weights.tolist(), strict=True)
    expected = {
        "farm wind": 2 / 7,
        "farm grid": 1 / 5,
        "turbine wind": 1 / 5,
        "grid turbine": 1 / 3,
        "farm solar": 1 / 4,
    }
    assert {f"{first} {second}": weight for first, second, weight in edges if first < second} == pytest.approx(expected)
    forest = {" ".join(sorted(map(name, edge))) for edge in model.corpus.forest}
    assert set(expected) - forest in ({"farm grid"}, {"turbine wind"})


def test_equations_6_to_12_by_hand():
    # Every μ is 1. Both wind and grid have turbine as their nearest: PMI log2(14/4) and log2(14/2). All three have β 2.
    model = Model(TEXTS)
    expected = log1p(log2(14 / 2) / (2 * 2)) + log1p(log2(14 / 4) / (2 * 2))
    assert model.similarity("wind", "grid") == model.similarity("grid", "wind") == pytest.approx(expected)
    # Solar's nearest is farm (β 3), whose PMI with wind is log2(2·14/12). Wind's nearest does not touch solar.
    assert model.similarity("solar", "wind") == pytest.approx(log1p(log2(28 / 12) / (3 * 2)))
    assert model.similarity("solar", "turbine") == model.similarity("coal", "wind") == 0


@pytest.mark.parametrize("neighbours", ["frequency", "branching"])
@pytest.mark.parametrize("seed", range(3))
def test_equations_6_to_13_on_generated_text(seed, neighbours):
    chance = random.Random(seed)
    words = [f"{first}o{last}" for first in "bdkz" for last in "bdgkz"]
    texts = []
    for _ in range(12):
        own = chance.sample(words, 8)
        texts.append(", ".join(" ".join(chance.choices(own, range(1, 9), k=3)) for _ in range(15)))
    model, plain = Model(texts, neighbours=neighbours), Plain(texts, neighbours)
    assert len({plain.mu(word) for word in model.words}) > 2
    for first in model.words:
        expected = [plain.similarity(first, second, model.words) for second in model.words]
        assert [model.similarity(first, second) for second in model.words] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("restart", ["collection", "document"])
@pytest.mark.parametrize("ranker", ["sum", "log", "soc-pmi"])
def test_the_three_rankers(ranker, restart):
    texts = [f"{TEXTS[0]}, wind, solar farm wind turbine, peat", *TEXTS[1:]]
    model, plain = Model(texts, ranker=ranker, restart=restart), Plain(texts)
    weights, graph, own = model.by_word(model.corpus.weights), plain.graph, plain.documents[0]
    if restart == "document":
        weights, graph = {word: weights[word] * own[word] / plain.f[word] for word in own}, graph.subgraph(own)
    ranks = nx.pagerank(graph, personalization=weights, tol=1e-12, max_iter=1000)

    def score(phrase):
        words = phrase.split()
        total = sum(len(graph) * ranks[word] if ranker == "sum" else log1p(len(graph) * ranks[word]) for word in words)
        apart = [plain.similarity(one, other, model.words) for at, one in enumerate(words) for other in words[at + 2 :]]
        return total * (1 + np.mean(apart)) if apart and ranker == "soc-pmi" else total

    times = {"wind farm grid": 1, "wind farm": 1, "wind": 2, "solar farm wind turbine": 1}  # peat is in no tree
    expected = {phrase: sqrt(seen) * score(phrase) for phrase, seen in times.items()}
    best = max(expected.values())
    assert model.scores(0) == pytest.approx({phrase: value / best for phrase, value in expected.items()}, rel=5e-3)
