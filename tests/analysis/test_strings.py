import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kephex_es.analysis import memo
from kephex_es.analysis.strings import Strings, decode, encode

seeded = pytest.mark.parametrize("seed", range(4))


@pytest.mark.parametrize("text", ["", "\0", "a\0\0", "é😀", "\ud800 alone", " padded "])
def test_code_points_are_those_of_the_text(text):
    assert encode(text).tolist() == list(map(ord, text))
    assert decode(encode(text)) == text


@seeded
def test_strings_of_any_length_are_taken_and_told_apart_whole(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices("aé😀", k=chance.choice([0, 1, 5, 30, 31, 32, 33, 70]))) for _ in range(300)]
    chosen = chance.choices(range(len(texts)), k=500)
    assert Strings.of(texts).take(np.array(chosen)).texts() == [texts[at] for at in chosen]
    numbers, distinct = Strings.of(texts).distinct()
    assert distinct.texts() == list(dict.fromkeys(texts))
    assert distinct.take(numbers).texts() == texts


@seeded
@pytest.mark.parametrize("room", [50, 10_000])
def test_a_memo_answers_as_its_function_does_and_asks_less(seed, room, monkeypatch):
    monkeypatch.setattr(memo, "FEWEST_WORDS", 10)
    monkeypatch.setattr(memo, "MOST_WORDS", room)
    chance, words, asked = random.Random(seed), [f"word{number}" for number in range(200)], []

    def shout(texts):
        asked.extend(texts)
        return [text.upper() * (len(text) % 3) for text in texts]

    remembered, known = memo.Memo(shout), Strings.of(words)
    lots = [np.array(chance.sample(range(len(words)), chance.choice([5, 60, 120]))) for _ in range(40)]
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda chosen: remembered(known, chosen, known.hashes()[chosen]).texts(), lots))
    assert len(asked) < 0.85 * sum(map(len, lots))
    assert found == [shout([words[at] for at in chosen]) for chosen in lots]
