"""The signals of a word that depend on its document, and pooling a phrase's words."""

import numpy as np

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import AHEAD, Array
from kephex_es.analysis.lanes import prefetch
from kephex_es.analysis.roles import CONTENT
from kephex_es.ranking.candidates import OPENING
from kephex_es.ranking.signals import WORD_SIGNALS

_WIDTH = len(WORD_SIGNALS)
_FREQUENCY, _IN_TITLE, _POSITION, _IN_OPENING, _COMPANY = map(
    WORD_SIGNALS.index, ("frequency", "in_title", "position", "in_opening", "company")
)
_LOGS = np.log1p(np.arange(4096, dtype=np.float32))


@step
def log_count(count: int) -> float:
    return _LOGS[np.uint64(min(max(count, 0), len(_LOGS) - 1))]


@step
def note_words(tokens: Tokens, first: int, body: int, end: int, frequency: Array, signals: Array) -> None:
    """Fill in the signals that depend on the document, for its words."""
    for token in range(end - 1, first - 1, -1):
        prefetch(signals, tokens.word[np.uint64(max(token - AHEAD, 0))] * _WIDTH)
        word = np.uint32(tokens.word[np.uint64(token)])
        own, times = signals[word], frequency[word] + 1
        in_opening = own[_IN_OPENING] * (times > 1)
        frequency[word] = times
        own[_FREQUENCY], own[_IN_TITLE], own[_POSITION] = log_count(times), token < body, log_count(token - first)
        own[_IN_OPENING], own[_COMPANY] = in_opening + 0.2 * ((token < first + OPENING) & (in_opening < 2)), 0


@step
def note_company(tokens: Tokens, rows: Array, signals: Array) -> int:
    """Give each word a signal for how many whole phrases it makes with others. Returns the commonest's frequency."""
    commonest = 1
    for index in range(len(rows)):
        row = rows[index]
        commonest = max(commonest, row.times)
        for token in range(row.shown, row.shown + (row.length if row.length > 1 and row.whole else 0)):
            signals[tokens.word[token], _COMPANY] += 0.25 * (2 - signals[tokens.word[token], _COMPANY])
    return commonest


@step
def pool_words(
    tokens: Tokens, start: int, last: int, head: int, modifier: int, signals: Array, frequency: Array, out: Array
) -> int:
    """Fill in the pools of word signals, and return the frequency of the phrase's rarest word."""
    of_head, of_modifier = signals[np.uint32(tokens.word[head])], signals[np.uint32(tokens.word[modifier])]
    for signal in range(_WIDTH):
        one, other = of_head[signal], of_modifier[signal]
        out[signal], out[_WIDTH + signal], out[2 * _WIDTH + signal] = one, other, (one + other) * np.float32(0.5)
        out[3 * _WIDTH + signal], out[4 * _WIDTH + signal] = min(one, other), max(one, other)
    count, rarest = 2, min(frequency[tokens.word[head]], frequency[tokens.word[modifier]])
    for token in range(start + 1, last):
        if tokens.role[token] & CONTENT:
            word = np.uint32(tokens.word[token])
            count, rarest = count + 1, min(rarest, frequency[word])
            share = np.float32(1 / count)
            for signal in range(_WIDTH):
                own = signals[word, signal]
                out[2 * _WIDTH + signal] += (own - out[2 * _WIDTH + signal]) * share
                out[3 * _WIDTH + signal] = min(own, out[3 * _WIDTH + signal])
                out[4 * _WIDTH + signal] = max(own, out[4 * _WIDTH + signal])
    return rarest
