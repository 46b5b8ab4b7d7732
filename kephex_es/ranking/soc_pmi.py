"""SOC-PMI (Shahsavari Haghghi, Hoseini and Shanbehzadeh 2015): phrases scored by their words' PageRank."""

import numpy as np

from kephex_es.analysis import Batch
from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import CONTENT
from kephex_es.corpus import Corpus
from kephex_es.corpus.counts import OCCURRENCES
from kephex_es.corpus.graph import Graph, iterate
from kephex_es.corpus.similarity import within
from kephex_es.ranking import candidates
from kephex_es.ranking.spans import Spans
from kephex_es.settings import Settings

_TOLERANCE = 1e-3


def score(batch: Batch, corpus: Corpus, settings: Settings, top: int) -> Spans:
    found = candidates.find(batch.tokens, batch.words, candidates.ALL)
    spans = found.scored(np.sqrt(found.rows["whole"]) * (found.rows["links"] == 0))
    return spans._replace(scores=spans.scores * weigh(batch, corpus, settings, spans)).scaled()


def weigh(batch: Batch, corpus: Corpus, settings: Settings, spans: Spans) -> Array:
    """The score of each of `spans` that has any so far; 0 if none of its words is in the spanning forest."""
    rows = corpus.rows(batch.words.id)
    nodes = corpus.nodes[rows]
    if settings.restart == "document":
        weights = corpus.weights[rows] / np.maximum(corpus.counts[rows, OCCURRENCES], 1)
        weights = (
            np.where(rows < 0, weights.max(initial=0), weights)
            if settings.weighting != "entropy"
            else corpus.weights[rows]
        )
        ranks = _ranks_by_document(batch.tokens, nodes, weights + 1e-9, corpus.graph)
    else:
        ranks = corpus.ranks[rows][batch.tokens.word]
    if settings.ranker != "sum":  # the paper's Σ log R only rewards short phrases, since every R is below 1
        ranks = np.log1p(ranks)
    in_forest = corpus.forest_degrees[rows] > 0 if len(corpus.forest) else np.ones(len(rows), bool)
    scores = _sum(batch.tokens.word, spans, ranks, in_forest)
    if settings.ranker == "soc-pmi":
        scores *= 1 + within(corpus.similarity, nodes, batch.tokens.word, spans.first, spans.length * (scores > 0))
    return scores.astype(np.float32)


@kernel
def _ranks_by_document(tokens: Tokens, nodes: Array, weights: Array, graph: Graph) -> Array:
    """Each token's PageRank in the part of the graph that its document's words span, scaled so that 1 is average."""
    ranks = np.zeros(len(tokens.word))
    of_word, of_node = np.full(len(nodes), -1, np.int32), np.full(len(graph.starts), -1, np.int32)
    words, starts = np.empty(len(nodes), np.int32), np.zeros(len(nodes) + 1, np.int64)
    part = Graph(starts, np.empty_like(graph.targets), graph.counts, np.empty_like(graph.weights))
    restart, own_ranks, work = np.empty(len(nodes)), np.empty(len(nodes)), np.empty((2, len(nodes)))
    for first, _, end in tokens.bounds:
        count = 0
        for token in range(first, end):
            word = tokens.word[token]
            if tokens.role[token] & CONTENT:
                if of_word[word] < 0:
                    of_word[word] = of_node[nodes[word]] = count
                    words[count], restart[count] = word, 0
                    count += 1
                restart[of_word[word]] += weights[word]
        _span(graph, nodes, words[:count], of_node, part)
        iterate(starts, part.targets, part.weights, restart[:count], _TOLERANCE, own_ranks, work)
        for token in range(first, end):
            if of_word[tokens.word[token]] >= 0:
                ranks[token] = own_ranks[of_word[tokens.word[token]]] * count
        for word in words[:count]:
            of_word[word] = of_node[nodes[word]] = -1
    return ranks


@step
def _span(graph: Graph, nodes: Array, words: Array, of_node: Array, part: Graph) -> None:
    """Fill `part` with the edges of `graph` that join two of `words`."""
    edges = 0
    for index in range(len(words)):
        node = nodes[words[index]]
        if node >= 0 and of_node[node] == index:
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                if of_node[graph.targets[edge]] >= 0:
                    part.targets[edges], part.weights[edges] = of_node[graph.targets[edge]], graph.weights[edge]
                    edges += 1
        part.starts[index + 1] = edges


@kernel
def _sum(word: Array, spans: Spans, ranks: Array, in_forest: Array) -> Array:
    scores = np.zeros(len(spans.first))
    for span in range(len(scores)):
        first, length = spans.first[span], spans.length[span]
        total, is_kept = 0.0, False
        for token in range(first, first + length):
            total += ranks[token]
            is_kept |= in_forest[word[token]]
        if is_kept and spans.scores[span] > 0:
            scores[span] = total
    return scores
