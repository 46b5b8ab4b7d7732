"""What each token may be in a phrase."""

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import ACRONYM, EPONYM, FILLER, LINK, STOP, USUALLY_LOWER, VAGUE
from kephex_es.analysis.scanner import BREAK, GLUED, NONPROSE, TELLING
from kephex_es.analysis.spellings import CAPITAL, DIGIT, FULL_STOP, INNER_CAPITAL, LETTER, NO_WORD, SINGLE, UPPER
from kephex_es.analysis.tagger import ADJECTIVE, NAME, NOUN, NUMBER, TAG_COUNT, TAGS
from kephex_es.languages import Language

FIRST, MIDDLE, LAST, LINKING, JOINED = (1 << bit for bit in range(5))
"""It may begin, continue or end a phrase; it links two noun groups; a phrase may run into it from the token before."""
CONTENT = FIRST | LAST
BINDING = LINKING | MIDDLE
"""A link inside one name or term, whose two sides are not whole without each other: "Bank of England"."""


def roles_of_tags(language: Language) -> Array:
    roles = np.zeros(TAG_COUNT, np.uint8)
    for name, role in (("first", FIRST), ("middle", MIDDLE), ("last", LAST)):
        roles[[TAGS.index(tag) for tag in language.phrases.get(name, ["NOUN", "NAME", "ADJECTIVE"])]] |= role
    return roles


@kernel
def assign_roles(
    spelling: Array, places: Array, tags: Array, shape: Array, listed: Array, case: Array, of_tag: Array
) -> Array:
    """Each token's role. Where a word's shape says more than the tagger did, its tag is put right too."""
    roles = np.zeros(len(tags), np.uint8)
    previous = 0
    for token in range(len(tags)):
        form, lists = shape[spelling[token]], listed[spelling[token]]
        role = 0
        if places[token] & GLUED and previous & CONTENT and not lists & LINK:
            places[token] |= BREAK  # a space is missing, as in "C++code"
        if places[token] & NONPROSE or form & NO_WORD:
            pass
        elif lists & (STOP | LINK) and not (lists & ACRONYM and form & UPPER):
            role = LINKING if lists & LINK and previous & (LAST | LINKING) and not places[token] & BREAK else 0
        elif form & LETTER and (form & CAPITAL or not form & SINGLE):
            places[token] |= TELLING
            is_name = form & (UPPER | INNER_CAPITAL | SINGLE) or (form & DIGIT and form & CAPITAL)
            if (is_name and tags[token] > ADJECTIVE) or lists & ACRONYM:
                tags[token] = NAME
            role = of_tag[tags[token]]
            if form & FULL_STOP and not form & UPPER:  # an initial, or a title such as "St."
                role &= FIRST | MIDDLE if form & CAPITAL else 0
            if lists & VAGUE and not form & CAPITAL and tags[token] != NOUN:
                is_aside = previous & LAST and token + 1 < len(tags) and listed[spelling[token + 1]] & FILLER
                role &= 0 if is_aside else ~(FIRST | LAST)  # "sold the firm last year"
        elif form == DIGIT and previous & LAST and tags[token - 1] == NAME and not places[token] & BREAK:
            role, tags[token] = MIDDLE | LAST, NUMBER  # "Apollo 11"
        if role and previous == LINKING and _is_one_name(spelling, places, shape, listed, case, token):
            roles[token - 1] |= BINDING
        roles[token] = role | JOINED if role and previous and not places[token] & BREAK else role
        previous = role
    return roles


@step
def _is_one_name(spelling: Array, places: Array, shape: Array, listed: Array, case: Array, token: int) -> bool:
    """Whether the link before `token` is as in "Bank of England" or "Parkinson's disease", not "Smith of Harvard"."""
    left, right = spelling[token - 2], spelling[token]
    if not shape[left] & CAPITAL or places[token] & BREAK:
        return False
    if places[token - 1] & GLUED:
        return bool(listed[right] & EPONYM)
    return bool(shape[right] & CAPITAL) and case[left] == USUALLY_LOWER
