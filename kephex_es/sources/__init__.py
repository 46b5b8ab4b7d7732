"""Files, folders, streams and Python objects as one stream of documents."""

from kephex_es.sources.ids import file_id
from kephex_es.sources.options import ReadOptions
from kephex_es.sources.reading import Part, Source, parts, read

__all__ = ["Part", "ReadOptions", "Source", "file_id", "parts", "read"]
