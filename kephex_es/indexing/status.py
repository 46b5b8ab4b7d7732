"""The state of an index."""

from kephex_es.engine import Connection, path
from kephex_es.indexing.lock import WriterLock
from kephex_es.indexing.results import Status
from kephex_es.layout import LANGUAGE, Layout
from kephex_es.store import ModelStore

DRIFT_WORTH_A_REBUILD = 0.5


def status(connection: Connection, name: str) -> Status:
    layout = Layout.read(connection, name)
    manifest = ModelStore(connection, layout.name, layout.model).manifest()
    search = {"size": 0, "track_total_hits": True, "aggs": {"languages": {"terms": {"field": LANGUAGE, "size": 500}}}}
    reply = connection.request("POST", path(name, "_search"), search)
    documents = reply["hits"]["total"]["value"]
    languages = {bucket["key"]: bucket["doc_count"] for bucket in reply["aggregations"]["languages"]["buckets"]}
    drift = manifest.changes / max(manifest.ranked, 1)
    writer = WriterLock(connection, layout.name).holder()
    return Status(
        index=name,
        generation=layout.index,
        format=layout.meta["format"],
        enriched=layout.enriched,
        documents=documents,
        without_keyphrases=documents - sum(languages.values()),
        languages=languages,
        method=layout.settings.method,
        model_documents=manifest.documents,
        model_words=manifest.words,
        changes=manifest.changes,
        drift=round(drift, 3),
        rebuild_advised=drift >= DRIFT_WORTH_A_REBUILD,
        writer=writer,
        broken_off=manifest.unfinished is not None and writer is None,
    )
