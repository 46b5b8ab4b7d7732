"""Reading Universal Dependencies treebanks as sentences of words and tags."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from kephex_es.analysis.tagger import ADJECTIVE, DETERMINER, GERUND, NAME, NOUN, OTHER, PARTICIPLE, PRONOUN, TAGS, VERB

Sentence = list[tuple[str, int]]

_TAGS = {
    universal: TAGS.index(own)
    for universal, own in {
        **{"NOUN": "NOUN", "PROPN": "NAME", "ADJ": "ADJECTIVE", "VERB": "VERB", "ADV": "ADVERB", "NUM": "NUMBER"},
        **{"DET": "DETERMINER", "ADP": "ADPOSITION", "AUX": "AUXILIARY", "PRON": "PRONOUN", "CCONJ": "CONJUNCTION"},
        **{"SCONJ": "SUBORDINATOR", "PART": "SUBORDINATOR", "PUNCT": "PUNCTUATION"},
    }.items()
}


def read(path: Path, *, as_scanned: bool = False) -> Iterator[Sentence]:
    """The sentences of a gzipped CoNLL-U file: in its own tokens, or with compounds whole as the scanner has them."""
    for tokens in map(_tokens, _sentences(path)):
        yield _as_scanned(tokens) if as_scanned else [(form, tag) for form, tag, _ in tokens]


def lemmas(path: Path) -> Iterator[tuple[str, str, int]]:
    """Each word's form, lemma and tag."""
    return ((row[1], row[2], _tag(row)) for rows in _sentences(path) for row in rows)


def _sentences(path: Path) -> Iterator[list[list[str]]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            yield [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]


def _tokens(rows: list[list[str]]) -> list[tuple[str, int, bool]]:
    """Each token's text, its tag, and whether the next follows without a space."""
    tokens = []
    remaining = iter(row for row in rows if "." not in row[0])
    for row in remaining:
        is_glued = "SpaceAfter=No" in row[9]
        first, _, last = row[0].partition("-")
        parts = [next(remaining) for _ in range(int(first), int(last) + 1)] if last else [row]
        if "".join(part[1] for part in parts) == row[1]:
            tokens += [(part[1], _tag(part), part is not parts[-1] or is_glued) for part in parts]
        else:  # a contraction, such as "du" for "de le"
            tokens.append((row[1], _tag(parts[0]), is_glued))
    return tokens


def _tag(row: list[str]) -> int:
    tag, features = _TAGS.get(row[3], OTHER), row[5]
    if tag == VERB and ("VerbForm=Ger" in features or "Tense=Pres|VerbForm=Part" in features):
        return GERUND
    return PARTICIPLE if tag == VERB and "VerbForm=Part" in features else tag


def _as_scanned(tokens: list[tuple[str, int, bool]]) -> Sentence:
    sentence: Sentence = []
    for index, (form, tag, is_glued) in enumerate(tokens):
        before, before_tag = sentence[-1] if index and tokens[index - 1][2] else ("", OTHER)
        is_clitic = before[:1].isalpha() and before[-1] not in "'’" and tag in (PRONOUN, DETERMINER)  # "hacerlo"
        if is_clitic or (before[-1:].isalnum() and form == "-" and is_glued):
            sentence[-1] = (before + form, before_tag)
        elif before[-1:] == "-" and before[:1].isalnum() and form[0].isalnum():
            sentence[-1] = (before + form, tag if tag in (NOUN, NAME) else ADJECTIVE)
        elif before[-1:].isalpha() and form.lower().replace("’", "'") in ("n't", "'re", "'ve", "'ll", "'d", "'m"):
            sentence[-1] = (before + form, before_tag)
        else:
            sentence.append((form, tag))
    return sentence
