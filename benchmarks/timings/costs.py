"""What one document costs each party to a run on a cluster: the table of docs/scale.md."""

import pickle
import time
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from kephex_es.annotation import Annotator
from kephex_es.corpus import Counts, count
from kephex_es.documents import documents_of
from kephex_es.engine import path
from kephex_es.indexing import steps
from kephex_es.indexing.forms import Ballot
from kephex_es.indexing.ledger import Ledger
from kephex_es.indexing.own_index import OwnIndex
from kephex_es.layout import Layout
from kephex_es.pipeline import batches
from kephex_es.sources import read
from timings.bench import SMALL, Bench
from timings.tables import row, table

PROJECTED = 100_000_000


def per_document(bench: Bench) -> None:
    """Processor time and bytes for each abstract, on the workers, in the command's own process and in the engine."""
    source, (index, _) = bench.abstracts(SMALL), bench.loaded(SMALL)
    layout, target, spent = Layout.read(bench.connection, index.name), OwnIndex(bench.connection), Counter[str]()
    steps.try_out(layout.settings)

    @contextmanager
    def charged(name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        spent[name] += time.process_time() - start

    with charged("Workers: read and analyse"):
        sifted = [steps.sift(each, target, layout, True) for each in batches(documents_of(read(source.path)))]
    pending, analysed, surveys = zip(*sifted, strict=True)
    tracemalloc.start()
    ledger = Ledger(pickle.loads(pickle.dumps([survey.entries for survey in surveys])))
    ledger_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    annotator = Annotator(Counts.total(count(each, bag_share=1.0) for each in analysed), layout.settings)
    with charged("Workers: rank and profile"):
        both = list(map(partial(steps.annotate, annotator), analysed, ledger.live, strict=True))
    ranked, polls = zip(*both, strict=True)
    with charged("Command: tally the forms of phrases"), Ballot(source.documents) as ballot:
        for poll in polls:
            ballot.cast(poll.votes)
        forms = ballot.corrections(None, workers=1)
    finish = steps.Finish(target, layout, forms)
    finish.actions(pending[0], ranked[0], ledger.live[0])
    with charged("Workers: serialise"):
        actions = list(map(finish.actions, pending, ranked, ledger.live, strict=True))
    stats = bench.connection.request("GET", path(index.name, "_stats", "store"))["_all"]["primaries"]

    sizes = {
        "Workers: batches held, in memory or on disk": sum(
            len(pickle.dumps(each)) for each in (pending, analysed, ranked)
        ),
        "Command: ids, at their peak in memory": ledger_bytes,
        "Command: origins and votes received": len(pickle.dumps([[each.origins for each in surveys], polls])),
        "Engine: bulk requests": sum(len(action.source or b"") for batch in actions for action in batch),
        "Engine: one copy on disk": stats["store"]["size_in_bytes"],
    }
    table(f"Costs, from {source.documents:,} abstracts", "Cost", "A document", f"{PROJECTED:,} documents")
    for name, total in sorted(spent.items(), key=lambda item: item[0].startswith("Command")):
        each = total / source.documents
        row(name, f"{each * 1e6:.0f} µs", f"{each * PROJECTED / 3600:.1f} core-hours")
    for name, total in sizes.items():
        each = total / source.documents
        row(name, f"{each:,.0f} bytes", f"{each * PROJECTED / 1e9:,.0f} GB")
