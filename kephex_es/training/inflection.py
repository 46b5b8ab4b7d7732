"""Finding the base of each common word, by a language's rules, its word frequencies and its treebank's lemmas.

A rule only proposes a base. It is accepted if general text has that word often enough, and if the treebank does not
show the form to be a noun in its own right. That keeps "Reise" from "Reis", and "casa" from "caso".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

from kephex_es.analysis.tagger import ADJECTIVE, NAME, NOUN
from kephex_es.languages import Language
from kephex_es.languages.folding import Folding
from kephex_es.training.lexicon import frequencies

_COMMONEST_WORDS = 120_000
_RARE = 2.8
"""Below this Zipf frequency, general text may well lack a word's base."""
_RARER_BY = {"likely": 1.3, "possible": 0.3, "endings": 1.8}
"""How much rarer than a form its base may be, on the Zipf scale."""
_WITNESS_RARER_BY = 2.0
_LONG = 5


def learn(language: Language, lemmas: Iterable[tuple[str, str, int]]) -> dict[str, str]:
    """The forms that the language's endings alone would get wrong. `lemmas` has each token's form, lemma and tag."""
    folding = Folding(language.facts["folding"], (), {})
    evidence = _Evidence(language, lemmas, folding.uninflect)
    learnt = {}
    for word in sorted(evidence.words(), key=lambda word: (len(word), word)):  # a compound after its last part
        if (base := evidence.base(word)) != folding.uninflect(word):
            learnt[word] = folding.known[word] = base
    return learnt


class _Evidence:
    def __init__(
        self, language: Language, lemmas: Iterable[tuple[str, str, int]], default: Callable[[str], str]
    ) -> None:
        facts = language.facts["folding"]
        self._zipf = frequencies(language.code)
        self._english = frequencies("en")
        self._written = Folding(facts, (), {})
        self._default, self._shortest, self._compounds = default, facts["shortest"], facts.get("compounds", False)
        self._rules = [
            (re.compile(f"(?<=.)(?:{pattern})$"), replacement, "".join(witness), kind)
            for kind in ("likely", "possible")
            for pattern, replacement, *witness in (rule.split(">") for rule in facts[kind].split())
        ]
        self._fixed = set(language.lists["stop"])
        self._lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
        as_itself: Counter[str] = Counter()
        for form, lemma, tag in lemmas:
            form, lemma = form.casefold(), lemma.casefold().replace("_", "")
            if tag in (NOUN, NAME, ADJECTIVE) and lemma.isalpha():
                self._lemmas[form][lemma] += 1
                as_itself[form] += form == lemma and tag == NOUN
        self._nouns = {form for form, count in as_itself.items() if 2 * count > self._lemmas[form].total()}
        self._bases = {lemma for own in self._lemmas.values() for lemma in own} | set(self._written.known.values())

    def words(self) -> set[str]:
        return {word for word in (*islice(self._zipf, _COMMONEST_WORDS), *self._lemmas) if word.isalpha()}

    def base(self, word: str) -> str:
        """Steps go from plural to singular, then on to the masculine, so that a noun's two numbers never part."""
        seen = [word]
        while (shorter := self._step(seen[-1])) and shorter not in seen:
            seen.append(shorter)
        if len(seen) == 1 and not self._is_settled(word) and self._zipf.get(word, 0) < _RARE:
            guess = self._default(word)
            return self.base(guess) if self._zipf.get(guess, 0) >= _RARE else guess
        return seen[-1]

    def _is_settled(self, word: str) -> bool:
        return word in self._written.known or word in self._fixed or len(word) < self._shortest

    def _step(self, word: str) -> str | None:
        if self._is_settled(word):
            return self._written.known.get(word)
        own, lemmas = self._zipf.get(word, 0), self._lemmas.get(word, Counter())
        proposed = self._proposals(word)
        if word in self._nouns:  # unless it is a plural too, as "Reisen" is
            proposed = {
                base: kind
                for base, kind in proposed.items()
                if kind == "likely" and self._zipf[base] > own and (base in self._nouns or base in self._written.known)
            } or {word: "itself"}
        if proposed:
            return max(proposed, key=lambda base: self._zipf.get(base, 0) + self._is_step_to(base, lemmas))
        lemma = max(sorted(lemmas), key=lemmas.__getitem__, default=word)
        shared = max(len(lemma) - 1, len(word) - 3, 3)
        is_inflection = word[:shared] == lemma[:shared]
        return (
            lemma if is_inflection and len(lemma) <= len(word) and self._is_plausible(word, lemma, "likely") else None
        )

    def _is_step_to(self, base: str, lemmas: Counter[str]) -> bool:
        return base in lemmas or (base in self._nouns and not lemmas)

    def _proposals(self, word: str) -> dict[str, str]:
        """The plausible bases, each with the kind of rule that gave it."""
        found: dict[str, str] = {}
        for pattern, replacement, witness, kind in self._rules:
            if match := pattern.search(word):
                base = word[: match.start()] + match.expand(replacement)
                if self._is_plausible(word, base, kind, witness):
                    found.setdefault(base, kind)
        if not found and (base := self._default(word)) != word and self._is_plausible(word, base, "endings"):
            found[base] = "endings"
        return found

    def _is_plausible(self, word: str, base: str, kind: str, witness: str = "") -> bool:
        zipf, english = self._zipf, self._english
        if base in self._fixed or len(base) < 3 or base not in zipf:
            return False
        rarer_by = zipf.get(word, 0) - zipf[base]
        if base in self._lemmas.get(word, ()):
            return rarer_by <= _RARER_BY["endings"]
        if witness and zipf.get(base + witness, -9) < zipf.get(word, 0) - _WITNESS_RARER_BY:
            return False
        # Word lists are full of English and of abbreviations, which only look like bases: "Löwen" is not from "low".
        is_english = english.get(base, 0) > max(zipf[base] + 0.3, 4) and english.get(word, 0) < zipf.get(word, 0) - 0.5
        is_english &= len(base) < _LONG
        if base not in self._bases and (is_english or (len(base) == 3 and rarer_by > _RARER_BY["possible"])):
            return False
        if kind == "possible" and not self._compounds:
            return rarer_by <= _RARER_BY[kind]
        # A long base, or one that takes the other endings too, is hardly in the list by chance.
        leeway = 2 if witness and kind == "likely" else min(max(0.4 * (len(base) + 1 - _LONG), 0), 1)
        return rarer_by <= _RARER_BY[kind] + leeway
