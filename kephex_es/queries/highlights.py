"""Finding words and keyphrases in stored text. Results are offsets and plain segments, never markup."""

import re
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import accumulate, compress, takewhile

from kephex_es import languages
from kephex_es.languages.folding import UNSPACED
from kephex_es.queries.results import Mark, Segment

SNIPPET = 240
"""About how many characters a snippet has."""

_MARKS = r"\u00ad\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u200c"
_SPACED = rf"[^\W{UNSPACED}]"
_LETTERS = rf"(?:{_SPACED}++|[{_MARKS}])++"
_WORD = re.compile(rf"[{UNSPACED}]|(?:(?<![\w.])\.)?+{_LETTERS}(?:\.{_LETTERS}|['’]s\b)*+(?:\+\+|#)?+")
_WHOLE_WORD = re.compile(f"(?<!{_SPACED}|[{_MARKS}])(?:{_WORD.pattern})")
_JOINT = re.compile(r"[-‐‑–'’]|[^\S\n]*\n?[^\S\n]*")
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_LEAD_IN = 60
_MOST_MATCHES = 200

Span = tuple[int, int, str]


class Highlighter:
    """Marks the words of one query, in their other inflections too."""

    def __init__(self, query: str, language: str) -> None:
        self._language = languages.load(language)
        typed = {word.lower() for word in _WORD.findall(query)}
        telling = typed.difference(self._language.lists.get("stop", ())) or typed
        self._wanted = {self._language.fold(word) for word in telling}
        self._starts = {word[:3] for word in telling | self._wanted if word}
        self._kin: dict[str, str | None] = {}

    def whole(self, text: str) -> list[Segment]:
        return _segments(text, self._matches(text), 0, len(text))

    def snippet(self, text: str) -> list[Segment]:
        """The first passage with the most different words of the query."""
        matches: list[Span] = []
        latest: dict[str, int] = {}
        first = most = 0
        for match in self._matches(text):
            at, end, word = match
            if most == len(self._wanted) and at > first + SNIPPET:
                break
            matches.append(match)
            latest[word] = at
            earliest = end - (SNIPPET - _LEAD_IN)
            if len(latest) > most and (variety := sum(place >= earliest for place in latest.values())) > most:
                first, most = next(own[0] for own in matches if own[0] >= earliest), variety
        start = _opening(text, first)
        end = start + SNIPPET
        if end < len(text) and (space := text.rfind(" ", end - _LEAD_IN, end)) > 0:
            end = space
        inside = [match for match in matches if start <= match[0] and match[1] <= end]
        segments = _segments(text, inside, start, end)
        if "  " in (passage := text[start:end]) or not passage.isprintable():
            segments = [Segment(_SPACES.sub(" ", segment.text), segment.match) for segment in segments]
        return [*([Segment("… ")] if start else []), *segments, *([Segment(" …")] if end < len(text) else [])]

    def _matches(self, text: str) -> Iterator[Span]:
        """`str.find` is used since a pattern for the query takes longer to compile than a page does to search."""
        # In lower case, "İ" alone would become two characters. Folding makes the micro sign a Greek letter.
        find = text.replace("İ", "i").replace("\u00b5", "\u03bc").lower().find
        upcoming = sorted([(at, start) for start in self._starts if (at := find(start)) >= 0])
        found = end = 0
        while upcoming and found < _MOST_MATCHES:
            at, start = heappop(upcoming)
            if at >= end and (word := _WHOLE_WORD.match(text, at)) and (wanted := self._kin_of(word[0])):
                found, end = found + 1, word.end()
                yield at, end, wanted
            if (at := find(start, at + 1)) >= 0:
                heappush(upcoming, (at, start))

    def _kin_of(self, word: str) -> str | None:
        if word not in self._kin:
            folded, code = self._language.fold(word), self._language.code
            kin = (own for own in self._wanted if own[:4] == folded[:4] and _are_kin(folded, own, code))
            self._kin[word] = folded if folded in self._wanted else next(kin, None)
        return self._kin[word]


def _are_kin(one: str, other: str, language: str) -> bool:
    """Whether a stemmer would be likely to join two folded words."""
    shared = sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))
    endings = {one[shared:], other[shared:]} - {""}
    inflected = shared >= 4 and endings <= {"e", *languages.load(language).family_endings}
    return not endings or inflected or (shared >= 6 and max(map(len, endings)) <= 5)


def marks(text: str, phrases: Mapping[str, str], codes: list[str]) -> list[Mark]:
    """Where `phrases` (identity to readable form) stand in `text`. Of two that overlap, the first and longest wins."""
    words = list(_WORD.finditer(text))
    beginnings = {beginning for key in phrases for beginning in accumulate(key.split(" "), "{} {}".format)}
    found: list[Mark] = []
    for fold in (languages.load(code).fold for code in codes):
        folded = list(map(fold, map(re.Match.group, words)))
        for first in compress(range(len(words)), map(beginnings.__contains__, folded)):
            for last in range(first, len(words)):
                key = " ".join(folded[first : last + 1])
                if key not in beginnings:
                    break
                if last > first and not _JOINT.fullmatch(text, words[last - 1].end(), words[last].start()):
                    break
                if phrase := phrases.get(key):
                    found.append(Mark(words[first].start(), words[last].end(), phrase))
    kept: list[Mark] = []
    for mark in sorted(found, key=lambda mark: (mark.start, -mark.end)):
        if not kept or kept[-1].end <= mark.start:
            kept.append(mark)
    return kept


def _opening(text: str, position: int) -> int:
    """Where a passage that shows `position` starts: at a sentence if one begins shortly before, else at a word."""
    earliest = position - _LEAD_IN
    if earliest <= 0:
        return 0
    sentence = max(text.rfind(". ", earliest, position), text.rfind("\n\n", earliest, position))
    return sentence + 2 if sentence >= 0 else text.find(" ", earliest, position) + 1 or position


def _segments(text: str, matches: Iterable[Span], start: int, end: int) -> list[Segment]:
    segments = []
    for first, last, _ in matches:
        if start < first:
            segments.append(Segment(text[start:first]))
        segments.append(Segment(text[first:last], True))
        start = last
    return [*segments, Segment(text[start:end])] if text[start:end] else segments
