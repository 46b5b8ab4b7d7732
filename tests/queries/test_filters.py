from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kephex_es.errors import NotFoundError, UsageError
from kephex_es.queries import dates


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        ("section=Energy", lambda r: r["section"] == "Energy"),
        ("section = Energy", lambda r: r["section"] == "Energy"),
        (["section=Energy", "section=Space"], lambda r: r["section"] in ("Energy", "Space")),
        ({"section": ["Energy", "Space"], "open": True}, lambda r: r["section"] in ("Energy", "Space") and r["open"]),
        (["tags=all", "section!=Energy", "section!=Space"], lambda r: r["section"] not in ("Energy", "Space")),
        (["views>=90", "views<200"], lambda r: 90 <= r["views"] < 200),
        (["views>90", "views<=2e2"], lambda r: 90 < r["views"] <= 200),
        ({"views": 100.0}, lambda r: r["views"] == 100),
        ("rating>0.5", lambda r: float(r["rating"]) > 0.5),
        ("open=FALSE", lambda r: not r["open"]),
        ("code=007", lambda r: r["code"] == "007"),
        ("code=7", lambda r: r["code"] == "7"),
        ("code=x=y", lambda r: r["code"] == "x=y"),
        ("tags=odd", lambda r: "odd" in r["tags"]),
        ("author.name=desk 1", lambda r: r["author"]["name"] == "desk 1"),
        ("date=2025", lambda r: r["date"] < "2026"),
        ("date<=2025-03", lambda r: r["date"] < "2025-04"),
        ("date>2025-03", lambda r: r["date"] >= "2025-04"),
        ({"date": date(2025, 3, 4)}, lambda r: r["date"] == "2025-03-04"),
        ("issued=spring", lambda r: r["issued"] == "spring"),
        ("issued=2021", lambda r: r["issued"] != "spring"),
        ("issued<=2021-04-05", lambda r: r["issued"] == "2021-04-05T23:30:00Z"),
        ("issued>2021-04-06T01:30:00+02:00", lambda r: r["issued"] == "2021-04-06"),
    ],
)
def test_a_filter_keeps_what_it_says(news, records, where, holds):
    expected = {record["id"] for record in records if "section" in record and holds(record)}
    assert expected
    assert {hit.id for hit in news.search(where=where, size=100).hits} == expected


@pytest.mark.parametrize(
    ("where", "error", "message"),
    [
        ("colour=red", NotFoundError, "no field 'colour'.*section"),
        ("section", UsageError, "Write FIELD=VALUE"),
        ("section=", UsageError, "Write FIELD=VALUE"),
        ("views=many", UsageError, "'views' takes a number, not 'many'"),
        ("views>nan", UsageError, "takes a number"),
        ("date>=04/05/2021", UsageError, "'date' takes a date such as"),
        ("date=2021-02-30", UsageError, "takes a date"),
        ("open=maybe", UsageError, "true or false"),
        ("section>=E", UsageError, "holds no numbers or dates"),
        ({"section": []}, UsageError, "has no value"),
    ],
)
def test_a_filter_that_cannot_hold_is_an_error(news, where, error, message):
    with pytest.raises(error, match=message):
        news.facets(where=where)


@settings(derandomize=True, max_examples=100)
@given(st.dates(max_value=date(9998, 12, 31)))
def test_a_day_lies_within_its_month_and_year(day):
    written = day.isoformat()
    (start, end), month, year = (dates.span(written[:size]) for size in (10, 7, 4))
    assert year[0] <= month[0] <= start < end <= month[1] <= year[1]
    assert (dates.day_of(start), dates.day_of(end)) == (written, (day + timedelta(1)).isoformat())
    assert dates.day_of(month[1] - 1)[:7] == written[:7] != dates.day_of(month[1])[:7]


def test_a_field_without_a_column_takes_equality_and_is_told_from_a_typo(index):
    index.add([{"id": str(n), "text": "Coral reefs.", f"key{n}": n} for n in range(300)])
    rare = min({f"key{n}" for n in range(300)} - {field.name for field in index.fields()})
    assert [hit.id for hit in index.search(where=f"{rare}={rare[3:]}").hits] == [rare[3:]]
    with pytest.raises(UsageError, match="takes only = and !="):
        index.search(where=f"{rare}>1")
    with pytest.raises(NotFoundError, match="no field 'kye7'"):
        index.search(where="kye7=7")
