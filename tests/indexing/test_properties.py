"""The pieces that need no engine."""

import json
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kephex_es import metadata
from kephex_es.analysis.strings import Strings
from kephex_es.documents import Reject
from kephex_es.indexing import forms
from kephex_es.indexing.forms import Ballot
from kephex_es.indexing.ledger import Entries, Ledger, hashed
from kephex_es.indexing.rejects import Rejects
from kephex_es.layout import escape, unescape

seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.text(st.sampled_from("%.*2E5 \t\n\u2003aé") | st.characters(codec="utf-8")))
def test_escaping_can_be_undone_and_leaves_one_step(key):
    step = escape(key)
    assert unescape(step) == key
    assert step == step.strip()
    assert not {".", "*"} & set(step)


@seeded
@given(st.lists(st.lists(st.tuples(st.sampled_from(["a", "b", "c", "a\0", ""]), st.booleans()))))
def test_the_ledger_agrees_with_a_dict(batches):
    def entries(batch):
        pending = np.array([differs for _, differs in batch], bool)
        ones = np.ones(pending.sum(), np.uint32)
        return Entries(hashed(key for key, _ in batch), 0, pending, ones.astype(bool), ones)

    last = {key: (b, r, differs) for b, batch in enumerate(batches) for r, (key, differs) in enumerate(batch)}
    ledger = Ledger([entries(batch) for batch in batches])
    assert [live.tolist() for live in ledger.live] == [
        [last[key][:2] == (b, r) for r, (key, differs) in enumerate(batch) if differs]
        for b, batch in enumerate(batches)
    ]
    assert ledger.to_write == ledger.words == sum(differs for *_, differs in last.values())
    assert ledger.to_write + ledger.unchanged == len(last) == ledger.read - ledger.superseded


@seeded
@given(st.lists(st.tuples(st.sampled_from("abcdé"), st.sampled_from(["x", "X", "xs", 'é"', "1"]))), st.booleans())
def test_the_ballot_gives_each_identity_one_form(votes, has_stored):
    def settle(votes):
        with Ballot(3 * forms.DOCUMENTS_A_BOX) as ballot, patch.object(forms, "_BYTES_HELD", 8):
            for part in (votes[:2], votes[2:]):
                keys, written = (Strings.of(vote[at] for vote in part) for at in (0, 1))
                ballot.cast(forms.Votes.of(keys, written, keys.hashes(), np.arange(len(part))))
            corrections = ballot.corrections((lambda keys: {"a": "stored"}) if has_stored else None)
        return {(key, corrections.get(key, form)) for key, form in votes}

    shown, counts = settle(votes), Counter(votes)
    assert shown == settle(votes[::-1])
    assert len(shown) == len(dict(shown))
    for key, form in shown:
        if has_stored and key == "a":
            assert form == "stored"
        else:
            assert counts[key, form] == max(count for vote, count in counts.items() if vote[0] == key)


@pytest.mark.parametrize(
    ("value", "kind", "form"),
    [
        ("12", "number", 12),
        ("-0.50", "number", -0.5),
        ("007", "keyword", "007"),
        ("1234567890123456789", "keyword", "1234567890123456789"),
        (2**53 + 1, "keyword", str(2**53 + 1)),
        ("٣", "keyword", "٣"),
        ("2007-06", "date", "2007-06"),
        ("2021-04-05", "date", "2021-04-05"),
        ("2021-02-30", "keyword", "2021-02-30"),
        ("2021-04-05 23:30-02:00", "date", "2021-04-06T01:30:00.000+00:00"),
        ("0001-01-01T00:00+01:00", "keyword", "0001-01-01T00:00+01:00"),
        (False, "boolean", False),
    ],
)
def test_each_value_has_one_kind(value, kind, form):
    assert metadata.typed("field", value) == (kind, form)


def test_any_record_can_be_kept_as_a_reject(tmp_path):
    file = tmp_path / "rejects.jsonl"
    file.write_text('{"origin":"a.csv:2","reason":"no text","record":"earlier"}\n')
    rejects = Rejects(file, print)
    for record in (b"caf\xe9", {"half": "\ud83d"}, {1: 2**70}):
        rejects.add(Reject("in\udce9.csv:1", "bad", record))
    kept = [json.loads(line)["record"] for line in file.read_text().splitlines()]
    assert kept == ["earlier", "caf\\xe9", "{'half': '\\ud83d'}", f"{{1: {2**70}}}"]
