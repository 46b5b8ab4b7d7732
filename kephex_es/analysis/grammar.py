"""The phrase shapes that English lacks: modifiers after their noun, articles inside a link, words kept apart."""

import numpy as np

from kephex_es.analysis.kernels import Array, kernel
from kephex_es.analysis.lexicon import ARTICLE, Lexicon
from kephex_es.analysis.roles import CONTENT, FIRST, JOINED, LAST, LINKING
from kephex_es.analysis.scanner import BREAK, GLUED
from kephex_es.analysis.spellings import CAPITAL, INNER_CAPITAL, Spellings
from kephex_es.analysis.tagger import ADJECTIVE, NAME, NOUN, PARTICIPLE, TAG_COUNT, TAGS


def refine_roles(roles: Array, spelling: Array, places: Array, tags: Array, listed: Array, lexicon: Lexicon) -> None:
    phrases = lexicon.language.phrases
    if phrases.get("head_first") or phrases.get("apart"):
        apart = np.zeros((TAG_COUNT, TAG_COUNT), bool)
        for pair in phrases.get("apart", ()):
            apart[tuple(map(TAGS.index, pair.split()))] = True
        _refine(roles, spelling, places, tags, listed, apart, phrases.get("head_first", False))


@kernel
def _refine(
    roles: Array, spelling: Array, places: Array, tags: Array, listed: Array, apart: Array, head_first: bool
) -> None:
    has_noun = False
    for token in range(len(roles)):
        role, previous = roles[token] & ~JOINED, roles[token - 1] if token and not places[token] & BREAK else 0
        if previous & CONTENT and apart[tags[token - 1], tags[token]]:
            previous = 0
        has_noun = has_noun and previous & CONTENT != 0
        if role & LINKING and (places[token] & GLUED or not previous & LAST):
            role = 0
        elif listed[spelling[token]] & ARTICLE and previous & LINKING and not listed[spelling[token - 1]] & ARTICLE:
            role = previous & ~JOINED  # "traitement de l'eau"
        elif head_first and (tags[token] == ADJECTIVE or tags[token] == PARTICIPLE):
            role &= ~FIRST if has_noun else ~LAST  # it belongs to the noun before it, or else to the one after
            role = role if role & CONTENT else 0
        has_noun |= role & CONTENT != 0 and (tags[token] == NOUN or tags[token] == NAME)
        roles[token] = role | JOINED if role and previous else role


def telling_shapes(shape: Array, spellings: Spellings, lexicon: Lexicon) -> Array:
    """The shapes as rankers should see them: where every noun has a capital, only that of a known name counts."""
    if not lexicon.language.phrases.get("capital_nouns"):
        return shape
    is_name = (spellings.entry["tags"] == 1 << NAME) | (shape & INNER_CAPITAL > 0)
    return np.where(is_name, shape, shape & ~np.uint16(CAPITAL))
