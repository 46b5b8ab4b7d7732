"""Batches whose parts of speech are given, so that a test of a method does not depend on the tagger."""

from dataclasses import replace

import numpy as np

from kephex_es.analysis import analyse
from kephex_es.analysis.roles import FIRST, JOINED, LAST, MIDDLE
from kephex_es.analysis.tagger import ADJECTIVE, NOUN, PUNCTUATION
from kephex_es.documents import Document
from kephex_es.settings import Settings


def tagged(texts, adjectives=()):
    """Every word is a noun, unless it is among `adjectives`. Commas stand between phrases."""
    batch = analyse([Document(str(id), "", text) for id, text in enumerate(texts)], Settings(language="en"))
    words = np.array(batch.word_texts)[batch.tokens.word]
    tags = np.where(words == ",", PUNCTUATION, np.where(np.isin(words, list(adjectives)), ADJECTIVE, NOUN))
    roles = np.select([tags == NOUN, tags == ADJECTIVE], [FIRST | MIDDLE | LAST, FIRST | MIDDLE])
    is_joined = (roles > 0) & np.append(False, roles[:-1] > 0)
    is_joined[np.isin(np.arange(len(words)), batch.tokens.bounds[:, 0])] = False
    roles = (roles | JOINED * is_joined).astype(np.uint8)
    return replace(batch, tokens=batch.tokens._replace(tag=tags.astype(np.uint8), role=roles))
