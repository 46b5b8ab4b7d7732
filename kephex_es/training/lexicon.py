"""Gathering each known word's frequency, usual case, usual tags and related forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from kephex_es.analysis import lexicon as lexicons
from kephex_es.analysis.lexicon import ENTRY, Lexicon
from kephex_es.analysis.strings import Strings
from kephex_es.languages import Language
from kephex_es.languages.catalogue import CATALOGUE
from kephex_es.training.treebank import Sentence

_COMMONEST_WORDS = 80_000
_COMMONEST_WITHOUT_TAGGER = 25_000
_NEVER_A_NAME = 58
_FEWEST_TAGGED = 3
_INSIDE_SENTENCE = re.compile(r"(?<=[^\W\d_] )(?<![A-Z] )[^\W\d_]+")


def frequencies(code: str) -> dict[str, float]:
    """The Zipf frequency of each word in general text, the commonest first."""
    from wordfreq import get_frequency_list

    bands = get_frequency_list(CATALOGUE[code].wordfreq)
    return {word: 9 - centibels / 100 for centibels, band in enumerate(bands) for word in band}


def of_frequencies(language: Language) -> Lexicon:
    """The lexicon of a language that has no tagger: frequencies alone, of words as written and as folded."""
    common = dict(islice(frequencies(language.code).items(), _COMMONEST_WITHOUT_TAGGER))
    zipf = {language.fold(word): own for word, own in reversed(common.items())} | common
    zipf |= {word[:-1] + "ς": own for word, own in common.items() if word.endswith("σ")}
    words = sorted(filter(None, zipf))
    entries = np.zeros(len(words) + 1, ENTRY)
    entries["zipf"][:-1] = [round(10 * zipf[word]) for word in words]
    entries["case"][entries["zipf"] >= _NEVER_A_NAME] = lexicons.USUALLY_LOWER
    return Lexicon(language, Strings.of(words), entries, np.zeros((0, 0), np.int16))


def build(language: Language, sentences: Sequence[Sentence], texts: Iterable[str]) -> Lexicon:
    """A lexicon with no tagger yet. `texts` only show which words are written with capitals."""
    zipf = frequencies(language.code)
    tags: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for sentence in sentences:
        for form, tag in sentence:
            tags[form.lower().replace("’", "'")][tag] += 1
    spelled: Counter[str] = Counter()
    for text in (*texts, *(" ".join(form for form, _ in sentence) for sentence in sentences)):
        spelled.update(set(_INSIDE_SENTENCE.findall(text)))

    common = [word for word in list(zipf)[:_COMMONEST_WORDS] if word.isalpha()]
    for folded, letter in language.facts.get("unfolded", {}).items():
        common += [word.replace(folded, letter) for word in common if folded in word]
    tagged = [word for word, counts in tags.items() if counts.total() >= _FEWEST_TAGGED and len(word) < 25]
    written = [word.lower() for word, count in spelled.items() if count >= 3]
    words = sorted(word for word in {*common, *tagged, *written} if not re.search(r"[@/\s].|.[@/\s]", word))
    entries = np.zeros(len(words) + 1, ENTRY)
    for index, word in enumerate(words):
        family = _family(word.casefold(), zipf, language.family_endings)
        entries[index] = (
            round(10 * zipf.get(word.casefold(), 0)),
            _case(word, spelled, 0 if language.phrases.get("capital_nouns") else family),
            _usual(tags[word]),
            family,
        )
    return Lexicon(language, Strings.of(words), entries, np.zeros((0, 0), np.int16))


def _usual(counts: Counter[int]) -> int:
    total = counts.total()
    return sum(1 << tag for tag, count in counts.items() if count >= 0.02 * total) if total >= _FEWEST_TAGGED else 0


def _case(word: str, spelled: Counter[str], family: int) -> int:
    lower, capital, upper = spelled[word], spelled[word.title()], spelled[word.upper()]
    if lower + capital + upper == 0:  # names take few endings
        return lexicons.USUALLY_LOWER if family > 2 else lexicons.UNKNOWN_CASE
    if 3 * lower >= max(capital, upper):
        return lexicons.USUALLY_LOWER
    return lexicons.USUALLY_CAPITAL if capital >= upper else lexicons.USUALLY_UPPER


def _family(word: str, zipf: dict[str, float], endings: Sequence[str]) -> int:
    """For each ending, in base 3: whether the word's stem is found with it never, seldom or often."""
    own = zipf.get(word, 0)
    stems = {word, word[:-1] if word.endswith("e") else word}
    stems |= {word.removesuffix(ending) for ending in endings if len(word) > len(ending) + 2}
    family = 0
    for ending in reversed(endings):
        found = max(zipf.get(stem + ending, 0) for stem in stems)
        family = 3 * family + (found > 0 and found > own - 2.2) + (found > 0 and found > own - 0.8)
    return int(family)
