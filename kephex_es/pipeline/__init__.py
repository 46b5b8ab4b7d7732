"""Moving a stream of documents through the steps in bounded memory."""

from kephex_es.pipeline.batching import batches
from kephex_es.pipeline.spool import Spool
from kephex_es.pipeline.workers import in_background, ordered_map, side_by_side

__all__ = ["Spool", "batches", "in_background", "ordered_map", "side_by_side"]
