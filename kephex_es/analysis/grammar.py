"""The phrase shapes that English lacks: modifiers after their noun, articles inside a link, words kept apart."""

import numpy as np

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import kernel
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import ARTICLE, COMPOUNDING, FILLER, GOVERNING, Lexicon
from kephex_es.analysis.roles import BINDING, CONTENT, FIRST, JOINED, LAST, LINKING
from kephex_es.analysis.scanner import BREAK, GLUED, OBLIQUE
from kephex_es.analysis.spellings import BRACKET, CAPITAL, INNER_CAPITAL, Spellings
from kephex_es.analysis.tagger import ADJECTIVE, NAME, NOUN, NUMBER, PARTICIPLE, TAG_COUNT, TAGS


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
        elif (tags[token] == NAME and listed[spelling[token]] & FILLER) or (tags[token] == NUMBER and not previous):
            role = 0  # a day or a month, and the number after it
        elif head_first and (tags[token] == ADJECTIVE or tags[token] == PARTICIPLE):
            role &= ~FIRST if has_noun else ~LAST  # it belongs to the noun before it, or else to the one after
            role = role if role & CONTENT else 0
        has_noun |= role & CONTENT != 0 and (tags[token] == NOUN or tags[token] == NAME)
        roles[token] = role | JOINED if role and previous else role


def bind_terms(tokens: Tokens, listed: Array, lexicon: Lexicon) -> None:
    """Mark the links that make one term of two nouns, as in "réseau de neurones", where English has a compound.

    The pair must recur in its document or have no article; and unless it does both, its nouns must seldom occur apart.
    """
    if "compounding" not in lexicon.language.lists:
        return
    role, content = tokens.role, np.flatnonzero(tokens.role & CONTENT)
    left, right, times = content[:-1], content[1:], tokens.times(content)
    is_linked = (role[left + 1] & role[right - 1] & LINKING > 0) & (role[right] & JOINED > 0)
    left, right, noun_times = left[is_linked], right[is_linked], np.maximum(times[:-1], times[1:])[is_linked]
    pair_times = tokens.times(left, right)
    recurs, is_close = pair_times > 1, 2 * pair_times > noun_times
    is_bare = (right - left == 2) & (listed[tokens.spelling[left + 1]] & COMPOUNDING > 0) & (tokens.tag[right] == NOUN)
    is_close &= listed[tokens.spelling[left]] & FILLER == 0
    binds = (tokens.tag[left] == NOUN) & (right - left <= 3) & ((recurs & is_bare) | ((recurs | is_bare) & is_close))
    role[left[binds] + 1] |= BINDING
    role[right[binds] - 1] |= BINDING


def mark_oblique(tokens: Tokens, spellings: Spellings, lexicon: Lexicon) -> None:
    """Mark "künstlichen Intelligenz" and "des Betrugs", so that a phrase is shown in its plain form if it has one."""
    if endings := tuple(lexicon.language.phrases.get("oblique_endings", ())):
        has_ending = np.array([text.endswith(endings) for text in spellings.texts.texts()])
        is_oblique = has_ending[tokens.spelling] & (tokens.tag == ADJECTIVE)
        is_oblique[1:] |= (spellings.listed[tokens.spelling[:-1]] & GOVERNING > 0) & (tokens.place[1:] & BREAK == 0)
        tokens.place[is_oblique] |= OBLIQUE


def telling_shapes(shape: Array, spellings: Spellings, lexicon: Lexicon) -> Array:
    """The shapes as rankers should see them: where every noun has a capital, only that of a known name counts."""
    points, starts = spellings.texts
    shape = shape | (points[starts[:-1]] == ord("(")) * np.uint16(BRACKET)
    if not lexicon.language.phrases.get("capital_nouns"):
        return shape
    is_name = (spellings.entry["tags"] == 1 << NAME) | (shape & INNER_CAPITAL > 0)
    return np.where(is_name, shape, shape & ~np.uint16(CAPITAL))
