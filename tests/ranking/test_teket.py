"""The kernel against TeKET written out as its paper tells it, with a node object for each word and no shortcut."""

import random
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pytest

from kephex_es import Settings, extract
from kephex_es.ranking import teket, wording
from support.tagged import tagged


@dataclass
class Node:
    word: str
    mu: int = 0
    children: list = field(default_factory=list)

    def below(self):
        return [node for child in self.children for node in (child, *child.below())]

    def paths(self, mamu):
        """From each child down to a leaf, once the weak nodes are pruned."""
        strong = [child for child in self.children if child.mu >= mamu]
        return [[child, *rest] for child in strong for rest in child.paths(mamu) or [[]]]


class Tree:
    def __init__(self, word, candidates, tf):
        self.root, self.left, self.right = Node(word), Node(word), Node(word)
        self.candidates = candidates
        for candidate in candidates:
            if word in candidate:
                at = candidate.index(word)
                matched = self.add(self.left, candidate[:at][::-1], tf) + self.add(self.right, candidate[at + 1 :], tf)
                self.root.mu += 1
                for node in self.left.below() + self.right.below():
                    node.mu += 1 if any(node is own for own in matched) else -1

    def add(self, parent, words, tf):
        if not words:
            return []
        node = next((child for child in parent.children if child.word == words[0]), None)
        if node is None:
            node = Node(words[0])
            if len(parent.children) < 2:
                parent.children.append(node)
            else:  # the paper does not settle a tie; the second child goes
                parent.children[0 if tf[parent.children[0].word] < tf[parent.children[1].word] else 1] = node
        return [node, *self.add(node, words[1:], tf)]

    def phrases(self, mamu):
        """Each final phrase, with the sum of its words' μ."""
        if self.root.mu < mamu:
            return {}
        lefts, rights = self.left.paths(mamu), self.right.paths(mamu)
        pairs = [(left, right) for left in [[], *lefts] for right in [[], *rights]]
        found = {}
        for left, right in pairs[1:] or pairs:
            nodes = [*left[::-1], self.root, *right]
            phrase = " ".join(node.word for node in nodes)
            if any(f" {phrase} " in f" {' '.join(candidate)} " for candidate in self.candidates):
                found[phrase] = max(found.get(phrase, 0), sum(node.mu for node in nodes))
        return found


def literal(text, lsaf, mamu, adjectives=()):
    tokens = text.replace(",", " , ").split()
    tf = Counter(tokens)
    tags = "".join("," if token == "," else "A" if token in adjectives else "N" for token in tokens)
    matches = [tuple(tokens[slice(*match.span())]) for match in re.finditer("N+A?|A?N+", tags)]
    candidates = [match for match in matches if matches.count(match) >= lsaf]
    weights = {}
    for noun in {word for candidate in candidates for word in candidate} - set(adjectives):
        for phrase, mu in Tree(noun, candidates, tf).phrases(mamu).items():
            weights[phrase] = max(weights.get(phrase, 0), mu * sum(tf[word] for word in phrase.split()))
    return weights


def kernel(texts, lsaf, mamu, adjectives=()):
    batch = tagged(texts, adjectives)
    spans = teket.phrases(batch, np.arange(len(batch.words.id), dtype=np.int32), Settings(lsaf=lsaf, mamu=mamu))
    owners = np.repeat(np.arange(len(texts)), np.diff(spans.offsets))
    weights = [{} for _ in texts]
    for owner, phrase, weight in zip(
        owners, wording.identities(batch, spans).texts(), spans.scores.tolist(), strict=True
    ):
        weights[owner][phrase] = max(weights[owner].get(phrase, 0), weight)
    return weights


def tree_of(word, text):
    return Tree(word, [tuple(part.split()) for part in text.split(",")], Counter(text.replace(",", " ").split()))


SERVIC = (
    "scalabl grid servic discoveri base, grid servic, servic discoveri mechan, scalabl web servic permit, "
    "distribut grid servic discoveri architectur, servic discoveri architectur, grid discoveri servic, "
    "servic discoveri, grid inform servic, servic discoveri grid comput, servic technolog, servic discoveri function, "
    "grid servic call registri, web servic version, discoveri servic, servic properti, thi servic, index servic, "
    "servic discoveri, web servic commun"
)
"""The sample of candidates that the paper lists for the root "servic"."""

TABLE_1 = ", ".join(
    ["servic"] * 38 + ["servic discoveri"] * 3 + ["grid servic discoveri"] + ["grid servic discoveri architectur"] * 3
)
"""The paper does not list all 45 candidates behind its Table 1. These give the μ values that the table implies."""


def test_the_papers_first_steps():
    tree = tree_of("servic", ", ".join(SERVIC.split(", ")[:3]))
    assert tree.root.mu == 3
    assert [(node.word, node.mu) for node in tree.left.below()] == [("grid", 1), ("scalabl", -1)]
    assert [(node.word, node.mu) for node in tree.right.below()] == [("discoveri", 1), ("base", -1), ("mechan", 1)]


@pytest.mark.parametrize(
    ("values", "phrases"),
    [
        ((1, 2, 3), {"grid servic", "servic discoveri architectur", "grid servic discoveri architectur"}),
        ((4,), {"grid servic", "servic discoveri", "grid servic discoveri"}),
        ((5, 6, 7), {"servic discoveri"}),
        ((8, 45), {"servic"}),
        ((46,), set()),
    ],
)
def test_the_papers_table_of_phrases_by_mamu(values, phrases):
    for mamu in values:
        assert set(tree_of("servic", TABLE_1).phrases(mamu)) == phrases
        [found] = kernel([TABLE_1], 1, mamu)
        assert found == literal(TABLE_1, 1, mamu)
        assert phrases <= set(found)


@pytest.mark.parametrize("mamu", [1, 2, 3, 20])
def test_the_papers_sample(mamu):
    assert kernel([SERVIC], 1, mamu) == [literal(SERVIC, 1, mamu)] != [{}]


def test_weights_by_hand():
    # wind: tf 3, and μ 3 as a root or under "farm" 2 - 1. farm: tf 3, and μ 3 as a root or under "wind" 2 - 1.
    text = "wind farm, wind farm, wind, farm"
    assert kernel([text], 1, 1) == [{"wind farm": (3 + 3) * (3 + 1)}]
    assert kernel([text], 1, 2) == [{"wind": 3 * 3, "farm": 3 * 3}]
    assert kernel([text], 2, 2) == [{"wind farm": (3 + 3) * (2 + 2)}]
    assert kernel([text], 3, 1) == [{}]


@pytest.mark.parametrize("lsaf", [1, 2, 3])
@pytest.mark.parametrize("mamu", [1, 2, 4])
def test_generated_documents(lsaf, mamu):
    chance = random.Random(10 * lsaf + mamu)
    adjectives = ["red", "tall"]
    words = ["ant", "bee", "cow", "dog", "elk", "fox", "gnu", *adjectives]
    texts = []
    for _ in range(60):
        own = chance.sample(words, chance.randint(2, len(words)))
        pool = [" ".join(chance.choices(own, k=chance.randint(1, 6))) for _ in range(chance.randint(1, 15))]
        texts.append(", ".join(chance.choices(pool, [1 / rank for rank in range(1, len(pool) + 1)], k=40)))
    expected = [literal(text, lsaf, mamu, adjectives) for text in texts]
    assert kernel(texts, lsaf, mamu, adjectives) == expected
    assert sum(map(len, expected)) > 60


def test_thresholds_follow_the_length_unless_they_are_given():
    lengths = np.array([100, 1000, 5000])
    assert np.array(teket.thresholds(lengths, Settings())).tolist() == [[1, 2, 3], [1, 1, 2]]
    assert np.array(teket.thresholds(lengths, Settings(lsaf=4, mamu=5))).tolist() == [[4] * 3, [5] * 3]


def test_words_with_one_stem_count_as_one():
    text = "We like the grid computation. They like the grid computer. You like the river."
    assert [own.phrase for own in extract(text, method="teket", language="en", lsaf=2)] == ["grid computation"]
