import random

import numpy as np
import pytest

from kephex_es import languages
from kephex_es.analysis.folder import Folder
from kephex_es.analysis.strings import Strings


@pytest.mark.parametrize("code", [*languages.TAGGED, "ru", "zh"])
def test_a_batch_is_folded_as_each_word_would_be(code):
    folding, chance = languages.load(code).folding, random.Random(code)
    pieces = [
        *"asnu15.,'_é中",
        *"-" * 4,
        "wind",
        "farms",
        "ies",
        *sorted(folding.known)[:: 1 + len(folding.known) // 8],
    ]
    words = ["".join(chance.choices(pieces, k=chance.randrange(5))) for _ in range(6000)]
    strings, chosen, folder = Strings.of(words), np.arange(0, len(words), 2), Folder(folding)
    for _ in range(2):
        assert folder(strings, chosen, strings.hashes()[chosen]).texts() == list(map(folding.fold, words[::2]))


def test_only_words_that_may_change_reach_python(monkeypatch):
    folding, asked = languages.load("en").folding, []
    monkeypatch.setattr(folding, "remembered", lambda word: asked.append(word) or word)
    strings = Strings.of(["wind", "wind-farm", "1,500.5", "b2b", "farms", "mice-like", "u.k.", "café"])
    Folder(folding)(strings, np.arange(8), strings.hashes())
    assert asked == ["farms", "mice-like", "u.k.", "café"]
