"""The calendar: the span that a written date covers, and the periods of a timeline."""

import math
import re
from bisect import bisect_left
from datetime import UTC, date, datetime, timedelta

from kephex_es.queries.results import Interval

DAY = 86_400_000
"""In milliseconds, as are all moments here. They mean the same to every date field, whatever its format."""

DAYS: dict[Interval, int] = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
_MONTHS: dict[Interval, int] = {"month": 1, "quarter": 3, "year": 12}
_YEARS = range(1000, 3000)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CALENDAR_DATE = re.compile(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?")


def span(text: str) -> tuple[int, int] | None:
    """The first moment of an ISO 8601 year, month, day or instant, and the first moment after it."""
    try:
        if parts := _CALENDAR_DATE.fullmatch(text):
            first = date(*(int(part or 1) for part in parts.groups()))
            start = _moment(datetime(first.year, first.month, first.day))
            return start, end_of(start, "day" if parts[3] else "month" if parts[2] else "year")
        if ":" in text:
            start = _moment(datetime.fromisoformat(text))
            return start, start + 1
    except ValueError, OverflowError:
        pass
    return None


def years(gte: float = -math.inf, lt: float = math.inf) -> dict[str, int]:
    """The bounds of the numbers that may be years, and begin from the moment `gte` and before the moment `lt`."""
    first, end = (_YEARS.start + bisect_left(_YEARS, moment, key=new_year) for moment in (gte, lt))
    return {"gte": first, "lt": end}


def new_year(year: int) -> int:
    return _moment(datetime(year, 1, 1))


def end_of(start: int, interval: Interval) -> int:
    """The first moment after the period that begins at `start`."""
    if interval not in _MONTHS:
        return start + DAYS[interval] * DAY
    first = _EPOCH + timedelta(milliseconds=start)
    year, month = divmod(first.year * 12 + first.month - 1 + _MONTHS[interval], 12)
    return _moment(datetime(year, month + 1, 1) if year <= date.max.year else datetime.max)


def day_of(moment: int) -> str:
    return (_EPOCH + timedelta(milliseconds=min(moment, _moment(datetime.max)))).date().isoformat()


def _moment(when: datetime) -> int:
    return (when.replace(tzinfo=when.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
