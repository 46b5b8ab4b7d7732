"""Text to arrays of tokens, with their parts of speech and their roles in phrases."""

from kephex_es.analysis.analyser import analyse
from kephex_es.analysis.batch import Batch

__all__ = ["Batch", "analyse"]
