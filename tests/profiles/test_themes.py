import random

import numpy as np
import pytest

from kephex_es.profiles.themes import CLUSTERINGS, NEAREST, Themes

SUBJECTS, WORDS_EACH = 4, 40
WEIGHTS = np.ones(SUBJECTS * WORDS_EACH)


def collection(seed, size):
    """Each bag has six words of its subject, some far commoner than others, a stray word and a gap."""
    chance = random.Random(seed)

    def bag(subject):
        ranks = sorted(range(WORDS_EACH), key=lambda rank: chance.expovariate(1 / (rank + 2)))[:6]
        return [*(subject * WORDS_EACH + rank for rank in ranks), chance.randrange(len(WEIGHTS)), -1]

    return np.array([bag(number % SUBJECTS) for number in range(size)], np.int32)


def names(themes, bags):
    found = themes.of(bags, np.ones(bags.shape))
    return [set(items[weights > 0].tolist()) for items, weights in zip(*found, strict=True)]


@pytest.mark.parametrize("seed", range(3))
def test_a_text_of_rare_words_gets_the_themes_of_its_subject(seed):
    rare = np.arange(len(WEIGHTS), dtype=np.int32).reshape(SUBJECTS, -1)[:, -8:].copy()
    for subject, own in enumerate(names(Themes(collection(seed, 400), WEIGHTS), rare)):
        assert len(own) == CLUSTERINGS * NEAREST
        assert {word // WORDS_EACH for word in own} == {subject}


@pytest.mark.parametrize("seed", range(3))
def test_a_document_keeps_most_of_its_themes_when_others_are_added(seed):
    bags = collection(seed, 420)
    before, after = (names(Themes(own, WEIGHTS), bags) for own in (bags[:400], bags))
    kept = sum(len(old & new) for old, new in zip(before, after, strict=True))
    assert kept > 0.5 * sum(map(len, before))


@pytest.mark.parametrize("size", [0, 1, 8])
def test_a_few_documents_have_no_themes(size):
    assert names(Themes(collection(0, size).reshape(size, 8), WEIGHTS), collection(1, 2)) == [set(), set()]
