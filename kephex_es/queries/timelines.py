"""A selection's spread over time."""

from bisect import bisect_right

from kephex_es.errors import UsageError
from kephex_es.queries import counting, dates
from kephex_es.queries.results import Interval, Period, Timeline
from kephex_es.queries.selection import Selection
from kephex_es.queries.target import Json, Target

_READABLE_PERIODS = 60
_MOST_PERIODS = 20_000


def extent(target: Target, field: str) -> Json:
    """The aggregations that `timeline` starts from."""
    wanted: Json = {"dates": {"stats": {"field": _date_column(target, field)}}}
    if column := target.bare_years(field):
        years = dates.years()
        bounds = {"min": years["gte"], "max": years["lt"] - 1}
        wanted["years"] = {"histogram": {"field": column, "interval": 1, "min_doc_count": 1, "hard_bounds": bounds}}
    return wanted


def timeline(target: Target, selection: Selection, field: str, interval: Interval | None, found: Json) -> Timeline:
    """A bare year counts on its first day."""
    bare = found["years"]["buckets"] if "years" in found else []
    years = {dates.new_year(int(bucket["key"])): bucket["doc_count"] for bucket in bare}
    moments = [*years, *(int(found["dates"][end]) for end in ("min", "max") if found["dates"]["count"])]
    if not moments:
        return Timeline(field, interval or "month", [])
    days = (max(moments) - min(moments)) / dates.DAY
    if interval is None:
        interval = next((name for name, length in dates.DAYS.items() if days / length <= _READABLE_PERIODS), "year")
    if days / dates.DAYS[interval] > _MOST_PERIODS:
        raise UsageError(f"The dates in {field!r} span over {_MOST_PERIODS:,} {interval}s. Choose a longer interval.")
    histogram: Json = {"field": _date_column(target, field), "calendar_interval": interval}
    if years:
        histogram["extended_bounds"] = {"min": min(years), "max": max(years)}
    _, results = counting.count(target, selection.query(), {"periods": {"date_histogram": histogram}})
    counts = {bucket["key"]: bucket["doc_count"] for bucket in results["periods"]["buckets"]}
    starts = list(counts)
    for moment, documents in years.items():
        counts[starts[bisect_right(starts, moment) - 1]] += documents
    periods = [Period(dates.day_of(at), dates.day_of(dates.end_of(at, interval)), counts[at]) for at in starts]
    return Timeline(field, interval, periods)


def _date_column(target: Target, field: str) -> str:
    if column := target.counted(field).get("date"):
        return column
    dated = sorted(name for name, kinds in target.layout.columns.items() if "date" in kinds)
    advice = f"These do: {', '.join(dated)}." if dated else "Dates are recognised when written like 2021-04-05."
    raise UsageError(f"The field {field!r} holds no dates. {advice}")
