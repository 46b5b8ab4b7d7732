"""The distinct words of one document."""

from kephex_es.analysis.batch import Tokens
from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.roles import CONTENT


@step
def is_counted(tokens: Tokens, token: int, places: int) -> bool:
    """Whether it may begin or end a phrase, or has one of these `places`."""
    return (tokens.role[token] & CONTENT) | (tokens.place[token] & places) != 0


@step
def list_words(tokens: Tokens, document: int, places: int, frequency: Array, present: Array) -> tuple[int, int]:
    """Put the counted words in `present`, the title's first, and return the numbers of all and of those.

    Their `frequency` must start at 0, and is the caller's to set back.
    """
    first, body, end = tokens.bounds[document]
    distinct = in_title = 0
    for token in range(first, end):
        word, counts = tokens.word[token], is_counted(tokens, token, places)
        present[distinct] = word
        distinct += counts & (frequency[word] == 0)
        frequency[word] += counts
        if token < body:
            in_title = distinct
    return distinct, in_title
