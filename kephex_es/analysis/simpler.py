"""What stands in for a tagger in a language that has none: a word's shape, length and frequency."""

import re

import numpy as np

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import Lexicon
from kephex_es.analysis.roles import JOINED
from kephex_es.analysis.scanner import SENTENCE
from kephex_es.analysis.spellings import CAPITAL, DIGIT, INNER_CAPITAL, LETTER, NO_WORD, SINGLE, Spellings
from kephex_es.analysis.tagger import ADJECTIVE, ADPOSITION, NAME, NOUN, NUMBER, PUNCTUATION

_FUNCTION_ZIPF = np.array([0, 0, 45, 53, 55, 56, 57, 58])
"""By its length, how common a word must be to be taken for a function word."""
_LONGEST_UNKNOWN_FUNCTION_WORD = 3
_LONGEST_RUN = 3


def guess_tags(spelling: Array, places: Array, spellings: Spellings, lexicon: Lexicon) -> tuple[Array, Array]:
    """Each token's tag, and the shapes as roles should see them. Function words count as adpositions."""
    shape, language = spellings.shape, lexicon.language
    sizes, zipf = np.diff(spellings.texts.starts) - 1, spellings.entry["zipf"]
    if pattern := language.facts.get("function_words"):
        is_function = np.array([bool(re.fullmatch(pattern, text)) for text in spellings.texts.texts()])
    elif "stop" in language.lists:
        is_function = np.zeros(len(shape), bool)
    elif language.entry.wordfreq:
        is_function = zipf >= _FUNCTION_ZIPF[sizes.clip(max=len(_FUNCTION_ZIPF) - 1)]
    else:
        is_function = sizes <= _LONGEST_UNKNOWN_FUNCTION_WORD
    is_function |= spellings.texts.points[spellings.texts.starts[1:] - 2] == ord("'")  # an elision
    is_function &= shape & (INNER_CAPITAL | DIGIT) == 0
    is_syllable = (shape & SINGLE > 0) & (spellings.texts.points[spellings.texts.starts[:-1]] > 0x2FFF)

    cases = {
        PUNCTUATION: shape & (LETTER | DIGIT) == 0,
        NUMBER: shape & LETTER == 0,
        NAME: (shape & CAPITAL > 0) & ~(is_function & (sizes <= 4)),
        ADPOSITION: is_function,
        ADJECTIVE: is_syllable,  # so it is a phrase only together with another word
    }
    tags = np.select(list(cases.values()), list(cases), NOUN).astype(np.uint8)[spelling]
    openers = np.flatnonzero(places & SENTENCE)
    openers = openers[(tags[openers] == NAME) & (shape[spelling[openers]] & INNER_CAPITAL == 0)]
    tags[openers] = np.where(is_function[spelling[openers]], ADPOSITION, NOUN)
    shape = np.where(is_function & (shape & SINGLE > 0), shape | NO_WORD, shape)  # or its capital would make it a name
    return tags, np.where(is_syllable, shape & ~np.uint16(SINGLE), shape)


def cut_runs(tokens: Tokens, lexicon: Lexicon) -> None:
    """With no tagger, verbs stay among the nouns. So pairs that recur, and names, are cut free of their neighbours.

    A long run is cut into single words, unless the language has a stop list, and so words of a syllable or two.
    """
    joined = np.flatnonzero(tokens.role & JOINED)
    recurs = np.zeros(len(tokens.role) + 1, bool)
    recurs[joined] = tokens.times(joined - 1, joined) > 1
    is_doubtful = recurs[joined - 1] | recurs[joined + 1]
    before, own = tokens.tag[joined - 1], tokens.tag[joined]
    if "stop" not in lexicon.language.lists:
        run = np.cumsum(tokens.role & JOINED == 0)
        is_doubtful |= (np.bincount(run)[run[joined]] > _LONGEST_RUN) | ((before == NAME) != (own == NAME))
    is_name = (before == NAME) & ((own == NAME) | (own == NUMBER))
    is_syllable = (before == ADJECTIVE) | (own == ADJECTIVE)
    tokens.role[joined[is_doubtful & ~(recurs[joined] | is_name | is_syllable)]] &= ~np.uint8(JOINED)
