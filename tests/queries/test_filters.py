from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kephex_es.errors import NotFoundError, UsageError
from kephex_es.queries import dates
from kephex_es.queries.results import Period
from support.indices import found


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
        ("issued<=2021-04-05", lambda r: r["issued"] in ("2021-04-05T23:30:00Z", 2021)),
        ("issued>2021-04-06T01:30:00+02:00", lambda r: r["issued"] == "2021-04-06"),
    ],
)
def test_a_filter_keeps_what_it_says(news, records, where, holds):
    expected = {record["id"] for record in records if "section" in record and holds(record)}
    assert expected
    assert found(news, where=where) == expected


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


def load(index, field, values):
    index.add([{"id": str(value), "text": "Coral reefs.", field: value} for value in values])


def test_numbers_are_compared_however_a_program_wrote_them(index):
    small = {"0.001", "1e-05", "2.5E-08", ".01", "-1.0E10"}
    load(index, "p", [*small, "0.5", "1e+16", "1700000000000000", "12E3", "1e+999"])
    assert found(index, where="p<0.05") == small
    assert found(index, where="p>1") == {"1e+16", "1700000000000000"}
    assert (found(index, where="p=0.00001"), found(index, where="p=12E3")) == ({"1e-05"}, {"12E3"})


def test_integers_too_long_for_a_double_are_told_apart_and_not_compared(index):
    load(index, "n", [2**53, 2**53 + 1, 7])
    assert [found(index, where={"n": n}) for n in (2**53, 2**53 + 1)] == [{str(2**53)}, {str(2**53 + 1)}]
    with pytest.raises(UsageError, match=f"holds '{2**53 + 1}' as text"):
        found(index, where="n>0")


def test_a_bare_year_among_dates_stands_for_its_first_day(index):
    load(index, "issued", [2025, "2019", "2020", "2020-06", "2021-06-01", 0])
    assert found(index, where="issued>=2020-01-01") == {"2020", "2020-06", "2021-06-01", "2025"}
    assert found(index, where="issued>2020-01-01") == {"2020-06", "2021-06-01", "2025"}
    assert found(index, where="issued<2020-01") == {"2019"}
    assert found(index, where="issued<=2020-06") == {"2019", "2020", "2020-06"}
    assert (found(index, where="issued=2020"), found(index, where="issued=2020-06")) == (
        {"2020", "2020-06"},
        {"2020-06"},
    )
    years = index.facets(timeline="issued", interval="year").timeline.periods
    assert (years[0].start, [period.count for period in years]) == ("2019-01-01", [1, 2, 1, 0, 0, 0, 1])
    load(index, "issued", [1850])
    assert index.facets(timeline="issued").timeline.periods[0] == Period("1850-01-01", "1851-01-01", 1)
    weeks = index.facets(where="issued=2019", timeline="issued", interval="week").timeline.periods
    assert [(period.start, period.count) for period in weeks] == [("2018-12-31", 1)]


def test_a_date_without_a_column_lies_within_its_day_month_and_year(index):
    index.add([{"id": "wide", "text": "Coral reefs."} | {f"key{n}": n for n in range(200)}])
    load(index, "seen (UTC)", ["2025", "2025-03-04", "2025-03-04T10:00:00Z", "2025-04", "2025-0042"])
    day = {"2025-03-04", "2025-03-04T10:00:00Z"}
    assert found(index, where="seen (UTC)=2025-03-04") == found(index, where="seen (UTC)=2025-03") == day
    assert found(index, where="seen (UTC)=2025") == {"2025", "2025-04", *day}
