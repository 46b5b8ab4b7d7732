import math
import random
from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest

from kephex_es.analysis import analyse
from kephex_es.corpus import Corpus, count
from kephex_es.documents import Document
from kephex_es.profiles import Profiler
from kephex_es.profiles.neighbours import Neighbours
from kephex_es.profiles.profiler import STORED
from kephex_es.ranking import rank
from kephex_es.settings import Settings
from support.indices import ARTICLES

SETTINGS = Settings(language="en")
TEXTS = [
    *(f"The {subject} of the reef shelters the coral." for subject in ("edge", "crest", "slope")),
    *(f"The {subject} of the turbine turns the rotor." for subject in ("blade", "shaft", "hub")),
    "A real-time survey of the reef. The survey was long, as a survey is.",
    "",
    "It is what it is.",
]


def profiles(texts, collection=TEXTS):
    def batch(texts):
        return analyse([Document(str(number), "", text) for number, text in enumerate(texts)], SETTINGS)

    counts = count(batch(collection), bag_share=1.0)
    ranked = rank(batch(texts), Corpus(counts, SETTINGS), SETTINGS, 15)
    return Profiler(counts).profiles(ranked), ranked


def test_a_profile_has_words_by_weight_and_then_neighbours():
    terms = profiles(TEXTS)[0].terms[6].split()
    assert "real-time" in terms
    assert terms.count("survey") > terms.count("real-time")
    assert {"~coral", "~shelter"} <= set(terms)
    assert "~rotor" not in terms
    assert terms == sorted(terms, key=lambda term: term.startswith("~") + 2 * term.startswith("^"))


def test_verbs_count_for_less_than_nouns_and_stop_words_for_nothing():
    texts = ["They devour the porridge.", "We devour it with porridge."]
    terms = Counter(profiles(texts, texts + TEXTS)[0].terms[0].split())
    assert [term for term in terms if term.isalpha()] == ["porridge", "devour"]
    assert terms["porridge"] > 1.5 * terms["devour"]


def test_a_text_of_stop_words_has_an_empty_profile():
    assert profiles(TEXTS)[0].terms[-2:] == ["", ""]
    assert profiles([""], [""])[0].terms == [""]


def test_a_profile_does_not_depend_on_its_batch():
    together, apart = profiles(TEXTS)[0], [profiles([text])[0] for text in TEXTS]
    assert list(zip(together.terms, together.sketches, strict=True)) == [(*own.terms, *own.sketches) for own in apart]


def test_phrase_weights_are_positive_and_of_length_one():
    found, ranked = profiles(TEXTS)
    lengths = [np.linalg.norm(found.weights[start:end]) for start, end in pairwise(ranked.offsets) if end > start]
    assert lengths == pytest.approx([1] * 7, abs=1e-3)
    assert found.weights.min() > 0


def test_a_long_text_has_a_short_profile():
    names = ["".join(letters).title() for letters in permutations("abelnor", 5)]
    [terms] = profiles([" ".join(f"It was {name}." for name in names)])[0].terms
    assert len(set(terms.split())) == STORED


@pytest.mark.parametrize("seed", range(5))
def test_neighbours_are_those_of_the_formula(seed):
    chance = random.Random(seed)
    bags = [[*chance.sample(range(25), 5), -1] for _ in range(40)]
    alone = Counter(word for bag in bags for word in bag[:-1])
    both = Counter(pair for bag in bags for pair in permutations(bag[:-1], 2))
    neighbours = Neighbours(np.array(bags, np.int32), 25)
    each_word = np.arange(25, dtype=np.int32)[:, None], np.ones((25, 1), np.float32)
    for word, (items, weights) in enumerate(zip(*neighbours.around(*each_word, 25), strict=True)):
        expected = {
            other: math.log(count * 40 / (alone[word] * alone[other])) * (count - 1) / alone[word]
            for other in alone
            if (count := both[word, other]) > 1 and count * 40 > alone[word] * alone[other]
        }
        length = math.hypot(*expected.values())
        found = {item: weight for item, weight in zip(items, weights, strict=True) if weight}
        assert found == pytest.approx({other: weight / length for other, weight in expected.items()}, rel=1e-4)


def test_rows_of_figures_are_content_and_a_dated_footer_is_not():
    towns = ["".join(letters).title() for letters in permutations("abelo", 5)][:28]
    reports = [
        f"Storms hit {town} and its harbour.\n\nRainfall {day}.5 mm, humidity {60 + day}\n\n"
        f"This bulletin was issued by the weather bureau on {day} March 2021."
        for day, town in enumerate(towns, 1)
    ]
    terms = profiles(reports[:1], reports + TEXTS * 4)[0].terms[0].split()
    assert "humidity" in terms
    assert "bureau" not in terms


def test_footers_give_no_neighbours_or_themes():
    footers = ["The Quimby Gazette prints a daily sudoku.", "Read horoscopes in the Zorvale Herald syndicate."]
    texts = [f"{article['text'][:400]}\n\n{footers[number % 2]}" for number, article in enumerate(ARTICLES)]
    terms = set(" ".join(profiles(texts, texts)[0].terms).split())
    assert any(term.startswith("^") for term in terms)
    footer_words = {"quimby", "gazette", "sudoku", "horoscope", "zorvale", "herald", "syndicate"}
    assert not footer_words & {term.lstrip("~^") for term in terms}
