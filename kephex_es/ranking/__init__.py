"""Choosing each document's keyphrases: one module for each method, and the steps that they share."""

from kephex_es.ranking.ranker import WEAK, Ranked, check_top, rank

__all__ = ["WEAK", "Ranked", "check_top", "rank"]
