"""Grouping and arranging a small network, for the explorer's map and for pictures."""

from kephex_es.networks.arrangement import arrange
from kephex_es.networks.grouping import communities

__all__ = ["arrange", "communities"]
