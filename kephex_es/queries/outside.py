"""Texts that are not in the index. This is the one part of `queries` that loads the extractor."""

from kephex_es import sources, store
from kephex_es.analysis import analyse
from kephex_es.annotation import Annotator, FacetValues
from kephex_es.documents import documents_of
from kephex_es.engine import Connection
from kephex_es.layout import Layout
from kephex_es.queries.target import Json

_FIELDS = sources.ReadOptions(title_field="title", text_fields=("text",))


class Outsiders:
    """Treats a text as the index treated its own documents, by the stored settings and corpus model."""

    def __init__(self, connection: Connection, layout: Layout) -> None:
        self.layout = layout
        self._annotator = Annotator(store.load_counts(connection, layout), layout.settings)
        self._own_forms = FacetValues({})

    def as_if_stored(self, title: str, text: str) -> Json:
        [document] = documents_of(sources.read([{"id": "text", "title": title, "text": text}], _FIELDS))
        batch = analyse([document], self.layout.settings)
        [added] = self._annotator.annotations(self._annotator.rank(batch)).fields(self._own_forms)
        return {"kephex": added}
