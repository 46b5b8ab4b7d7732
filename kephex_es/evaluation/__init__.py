"""Scoring keyphrases and related lists against labelled collections."""
