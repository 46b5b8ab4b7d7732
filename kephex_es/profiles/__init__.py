"""What is stored with each document so that related ones can be found with a single search."""

from kephex_es.profiles.profiler import Profiler, Profiles

__all__ = ["Profiler", "Profiles"]
