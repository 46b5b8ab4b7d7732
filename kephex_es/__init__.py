"""Keyphrase facets and related documents for Elasticsearch and OpenSearch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kephex_es.documents import Document as Document
    from kephex_es.engine import Address as Address
    from kephex_es.errors import EngineError as EngineError
    from kephex_es.errors import KephexError as KephexError
    from kephex_es.errors import NotFoundError as NotFoundError
    from kephex_es.errors import SourceError as SourceError
    from kephex_es.errors import UsageError as UsageError
    from kephex_es.evaluation.methods import evaluate as evaluate
    from kephex_es.extraction import extract as extract
    from kephex_es.index import Index as Index
    from kephex_es.keyphrases import Extracted as Extracted
    from kephex_es.settings import Settings as Settings
    from kephex_es.settings import Vocabulary as Vocabulary
    from kephex_es.sources import ReadOptions as ReadOptions
    from kephex_es.training.adaptation import train as train

# Each name is imported on first use, so that a query never waits for what extraction needs.
_MODULE_OF = {
    "extract": "extraction",
    "Extracted": "keyphrases",
    "evaluate": "evaluation.methods",
    "train": "training.adaptation",
    "Address": "engine",
    "Document": "documents",
    "EngineError": "errors",
    "Index": "index",
    "KephexError": "errors",
    "NotFoundError": "errors",
    "ReadOptions": "sources",
    "Settings": "settings",
    "SourceError": "errors",
    "UsageError": "errors",
    "Vocabulary": "settings",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("kephex-es")
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
