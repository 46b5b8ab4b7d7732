"""The signals of a phrase as a whole. Each step fills a run of `signals.PHRASE_SIGNALS`, in the order given there."""

from typing import Any

from kephex_es.analysis import tagger as tags
from kephex_es.analysis.batch import Forms, Tokens
from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import BINDING, CONTENT, LINKING
from kephex_es.analysis.scanner import SENTENCE
from kephex_es.analysis.spellings import BRACKET, CAPITAL, DIGIT, INNER_CAPITAL
from kephex_es.ranking.signals import Evidence
from kephex_es.ranking.word_features import log_count


@step
def fill_counts(row: Any, first: int, body: int, end: int, commonest: int, rarest: int, out: Array) -> None:
    times, size = row["times"], end - first
    out[0], out[1], out[2], out[3] = log_count(times), times == 1, times / commonest, log_count(row["whole"])
    out[4], out[5], out[6] = row["whole"] / times, row["opens"] / times, row["closes"] / times
    out[7] = min(times / rarest, 1.0)
    out[8], out[9], out[10] = row["in_title"] > 0, log_count(row["in_opening"]), log_count(row["in_heading"])
    out[11], out[12] = row["determined"] / times, row["governs"] / times
    out[13], out[14] = log_count(row["first"] - body + 1), (row["first"] - first) / size
    out[15], out[16] = (row["last"] - first) / size, (row["last"] - row["first"]) / size


@step
def fill_shape(
    tokens: Tokens, forms: Forms, sizes: Array, start: int, last: int, head: int, modifier: int, out: Array
) -> None:
    count = links = possessives = names = adjectives = capitals = acronyms = digits = 0
    for token in range(start, last + 1):
        shape, is_content = forms.shape[tokens.spelling[token]], tokens.role[token] & CONTENT != 0
        count += is_content
        links += tokens.role[token] & BINDING == LINKING
        possessives += tokens.role[token] & BINDING == LINKING and sizes[tokens.word[token]] == 1
        names += tokens.tag[token] == tags.NAME
        adjectives += tokens.tag[token] == tags.ADJECTIVE
        capitals += shape & CAPITAL != 0
        acronyms += shape & INNER_CAPITAL != 0
        digits += shape & DIGIT != 0
    out[0], out[1], out[2], out[3], out[4], out[5] = (
        count == 1,
        count == 2,
        count == 3,
        count == 4,
        links > possessives,
        possessives,
    )
    opener, main, count = tokens.tag[modifier], tokens.tag[head], max(count, 1)
    out[6], out[7], out[8], out[9] = (
        opener == tags.NOUN,
        opener == tags.ADJECTIVE,
        opener == tags.PARTICIPLE,
        opener == tags.GERUND,
    )
    out[10], out[11], out[12] = main == tags.NOUN, main == tags.GERUND, main == tags.NUMBER
    out[13], out[14], out[15], out[16], out[17] = (
        names / count,
        adjectives / count,
        capitals / count,
        acronyms / count,
        digits > 0,
    )
    out[19] = out[20] = out[21] = 0
    for token in range(start, last + 1):
        spelling, is_inner = tokens.spelling[token], start < token < last
        is_inflected = forms.starts[spelling + 1] - forms.starts[spelling] > sizes[tokens.word[token]]
        if token == head:
            out[18] = is_inflected
        elif tokens.role[token] & CONTENT:
            out[19] += is_inflected and tokens.tag[token] == tags.NOUN
            out[20] += is_inner and tokens.tag[token] == tags.PARTICIPLE
            out[21] += is_inner and tokens.tag[token] == tags.GERUND


@step
def fill_context(tokens: Tokens, forms: Forms, start: int, last: int, first: int, end: int, out: Array) -> None:
    """The neighbours of the phrase's first occurrence."""
    out[0] = opens = tokens.place[start] & SENTENCE != 0
    before = tokens.tag[start - 1] if start > first and not opens else tags.OTHER
    after = tokens.tag[last + 1] if last + 1 < end and not tokens.place[last + 1] & SENTENCE else tags.PUNCTUATION
    out[1], out[2], out[3] = before == tags.DETERMINER, before == tags.ADPOSITION, before == tags.CONJUNCTION
    out[4], out[5] = tags.PARTICIPLE <= before <= tags.VERB, before == tags.PUNCTUATION
    out[6], out[7] = before == tags.ADJECTIVE, before <= tags.NAME
    out[8], out[9] = after == tags.ADPOSITION, after == tags.CONJUNCTION
    out[10], out[11], out[12] = (
        after == tags.VERB or after == tags.AUXILIARY,
        after == tags.PUNCTUATION,
        after <= tags.NAME,
    )
    opens_bracket = last + 2 < end and forms.shape[tokens.spelling[last + 1]] & BRACKET != 0
    out[13] = opens_bracket and forms.shape[tokens.spelling[last + 2]] & INNER_CAPITAL != 0
    out[14] = start > first and forms.shape[tokens.spelling[start - 1]] & BRACKET != 0


@step
def fill_priors(evidence: Evidence, own: Array, head: int, modifier: int, length: int, out: Array) -> None:
    out[0], out[1] = own[0], own[1]
    out[2] = evidence.positional_priors[head, 0] * (length > 1)
    out[3] = evidence.positional_priors[modifier, 1] * (length > 1)
