"""JSON: an array of records of any length, objects one after another, or an object that wraps a list."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kephex_es.documents import Reject
from kephex_es.sources import limits
from kephex_es.sources.fields import TEXT_NAMES, choose, fold, paths_in
from kephex_es.sources.formats.jsonl import LENIENT, NOT_AN_OBJECT, after_gap, excerpt, reason
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.records import Row
from kephex_es.sources.streams import BLOCK, Input
from kephex_es.sources.values import plain

_WRAPPERS = {"data", "items", "documents", "docs", "records", "results", "rows", "hits", "articles", "entries", "posts"}
_REMARKS = ("description", "summary", "message", "comment")
"""Names for text that a wrapper may have too."""
_DIAGNOSTICS = {"warnings", "errors", "meta", "metadata"}
"""Lists and sections that hold the records only where there are no others."""
_LONGEST_STATUS = 30
_DEEPEST_DATA = 8
_STRUCTURE = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}]')


class _Wrapped(NamedTuple):
    records: list[Any]
    lists: Sequence[list[str]] = ()
    """The paths of the lists that they came from, section by section."""
    unread: Sequence[str] = ()
    """The paths of other lists and sections that hold records."""

    @property
    def fields(self) -> set[str]:
        """Those of its first object."""
        return set(next((record for record in self.records if isinstance(record, dict)), ()))

    @property
    def is_diagnostic(self) -> bool:
        return bool(self.lists) and all(_is_diagnostic(path) for paths in self.lists for path in paths)


def rows(source: Input) -> Iterator[Row]:
    window, in_array, position = _Window(source), False, 0
    while character := window.next_character():
        if character == ("]" if in_array else "["):
            in_array = not in_array
            window.take(1)
            continue
        position += 1
        origin = f"{source.name}:{window.line} (item {position})"
        value, text = window.take_value()
        try:
            source.check_decoded(text)
            if isinstance(value, Exception):
                raise BadRecordError(reason(value))
            if in_array:
                yield _row(origin, value)
            elif not (wrapped := _unwrapped(value, source)).records or (wrapped.is_diagnostic and _has_data(value)):
                if position == 1 and not window.next_character():
                    _mention_lists(value, source)
                yield _row(origin, value)
            else:
                _mention_paths(wrapped, source)
                for number, item in enumerate(wrapped.records, 1):
                    yield _row(f"{source.name} (item {number})", item)
        except BadRecordError as error:
            if position == 1 and not in_array and not window.next_character():
                raise
            yield Reject(origin, str(error), excerpt(text))
    if in_array:
        raise BadRecordError("it ends before its closing bracket, so it was cut short")


def _row(origin: str, value: Any) -> Row:
    try:
        if isinstance(value, str):
            return origin, plain({"text": value})
        if isinstance(value, dict):
            return origin, plain(value)
        return Reject(origin, NOT_AN_OBJECT, plain(value))
    except BadRecordError as error:
        return Reject(origin, str(error))


def _unwrapped(value: Any, source: Input, path: str = "") -> _Wrapped:
    """The records inside ``{"items": [...]}`` or ``{"a1": {...}, "a2": {...}}``; none if `value` is itself a record."""
    if not isinstance(value, dict) or path.count(".") > 2:
        return _Wrapped([])
    choice = choose(value, source.options)
    has_text = _has_text(value, source)
    is_keyed = len(value) > 1 and not has_text and all(_has_text(item, source) for item in value.values())
    if is_keyed and not _WRAPPERS.union(_DIAGNOSTICS).issuperset(map(fold, value)):
        return _Wrapped(
            [item if choose(item, source.options).id in item else {"id": key} | item for key, item in value.items()]
        )
    if has_text and all(isinstance(item, dict) and all(map(str.isdigit, item)) for item in value.values()):
        rows = dict.fromkeys(row for column in value.values() for row in column)  # pandas writes columns
        return _Wrapped([{name: column.get(row) for name, column in value.items()} for row in rows])
    lists = [key for key, item in value.items() if _holds_records(key, item, source)]
    is_described = all(fold(name) in _REMARKS for name in choice.texts)
    is_named = choice.id in value or (has_text and choice.title in value)
    is_envelope = not is_named and all(name in lists or _is_status(name, value.get(name)) for name in choice.texts)
    wrapping = {key for key in value if not (has_text or is_named) or (is_described and fold(key) in _WRAPPERS)}
    wrapped = [key for key in lists if key in wrapping or (is_envelope and _have_ids(value[key], source))]
    if main_lists := [key for key in wrapped if not _is_diagnostic(key)]:
        found = _joined(value, main_lists, path)
        return found._replace(unread=[path + key for key in wrapped if key not in main_lists])
    inner = [] if is_named else [key for key in value if is_envelope or key in wrapping]
    if sections := {key: each for key in inner if (each := _unwrapped(value[key], source, f"{path}{key}.")).records}:
        found = _main_sections(value, sections, path)
        return found._replace(unread=[*found.unread, *(path + key for key in wrapped)])
    return _joined(value, wrapped, path)


def _joined(value: dict[str, Any], keys: list[str], path: str) -> _Wrapped:
    return _Wrapped([item for key in keys for item in value[key]], [[path + key for key in keys]])


def _main_sections(value: dict[str, Any], sections: dict[str, _Wrapped], path: str) -> _Wrapped:
    """The records of the main section, and of those laid out like it: "train" and "test".

    That is the first section with a wrapper's name, or else the first of any name. One of warnings comes last.
    """
    main = max(sections, key=lambda key: (not sections[key].is_diagnostic, fold(key) in _WRAPPERS))
    alike: list[_Wrapped] = []
    unread: list[str] = []
    for key, section in sections.items():
        if value[key].keys() == value[main].keys() or section.fields == sections[main].fields:
            alike.append(section)
            unread += section.unread
        else:
            unread.append(path + key)
    records = [record for section in alike for record in section.records]
    return _Wrapped(records, [paths for section in alike for paths in section.lists], unread)


def _mention_paths(wrapped: _Wrapped, source: Input) -> None:
    for paths in wrapped.lists:
        source.notify(f"Reading the records under {' and '.join(map(repr, paths))}.")
    for path in wrapped.unread:
        source.notify(f"Left {path!r} unread. If it holds documents, pass just that part.")


def _is_diagnostic(path: str) -> bool:
    return not _DIAGNOSTICS.isdisjoint(map(fold, path.split(".")))


def _has_data(reply: dict[str, Any]) -> bool:
    """Whether one of its sections has text, apart from warnings and the like."""
    paths = (path for path in paths_in(reply, _DEEPEST_DATA) if not _is_diagnostic(path))
    return any(fold(step) in TEXT_NAMES for path in paths for step in path.split(".")[1:])


def _is_status(name: str, value: Any) -> bool:
    """Such as ``"message": "OK"``, and unlike a description that may be the document itself."""
    is_text = isinstance(value, str) and (len(value) > _LONGEST_STATUS or value.count(" ") > 2)
    return fold(name) in _REMARKS and not is_text


def _have_ids(items: list[Any], source: Input) -> bool:
    return all(isinstance(item, dict) and choose(item, source.options).id in item for item in items[:100])


def _mention_lists(value: Any, source: Input) -> None:
    """A file that is one record may have been meant as a wrapper."""
    for key, item in value.items() if isinstance(value, dict) else ():
        if _holds_records(key, item, source) or _unwrapped(item, source, f"{key}.").records:
            source.notify(
                f"Read {source.name} as one document. To have one for each item under {key!r}, pass just that part."
            )


def _holds_records(key: str, items: Any, source: Input) -> bool:
    objects = [item for item in items[:100] if isinstance(item, dict)] if isinstance(items, list) else []
    return any(fold(key) in _WRAPPERS or _has_text(item, source) for item in objects)


def _has_text(value: Any, source: Input) -> bool:
    return isinstance(value, dict) and any(
        name.partition(".")[0] in value for name in choose(value, source.options).texts
    )


class _Window:
    """The stretch of a text stream that holds the next value."""

    def __init__(self, source: Input) -> None:
        self._stream = source.text()
        self._text = ""
        self._at = 0
        self._indentation = ""
        self.line = 1

    def next_character(self) -> str:
        while (end := after_gap(self._text, self._at)) + 3 > len(self._text) and self._grow():
            pass  # the gap, or the mark that starts one, may go on
        self._indentation = self.take(end - self._at).rpartition("\n")[2]
        return self._text[end : end + 1]

    def take(self, size: int) -> str:
        text = self._text[self._at : self._at + size]
        self._at += size
        self.line += text.count("\n")
        return text

    def take_value(self) -> tuple[Any, str]:
        """The next value, or the exception that says what is wrong with it, and its text."""
        while True:
            try:
                value, end = LENIENT.raw_decode(self._text, self._at)
            except (RecursionError, ValueError) as error:
                value, end = error, self._end_of_broken_value()
            if end < len(self._text) or not self._grow():
                break
        if isinstance(value, json.JSONDecodeError):
            line = self.line + self._text.count("\n", self._at, value.pos)
            value = BadRecordError(f"not valid JSON: {value.msg.removesuffix(' at')} on line {line}")
        return value, self.take(end - self._at)

    def _end_of_broken_value(self) -> int:
        """Where its brackets close, or else where a line opens an object with the same indentation.

        A string ends with its line, so one lost quote does not take the neighbours.
        """
        if self._text[self._at] not in "{[":
            rest = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|.[^,\]{\n]*').match(self._text, self._at)
            return rest.end() if rest else len(self._text)
        depth, sibling = 0, "\n" + self._indentation
        for token in _STRUCTURE.finditer(self._text, self._at):
            if depth and token[0] == "{" and self._text.endswith(sibling, 0, token.start()):
                return token.start() - len(sibling)
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth == 0:
                return token.end()
        return len(self._text)

    def _grow(self) -> bool:
        held = len(self._text) - self._at
        if held > limits.RECORD_SIZE:
            raise BadRecordError(
                f"the value on line {self.line} is {limits.too_large()}, or if it wraps a list of records, "
                "pass just the list, as jq -c '.items[]' does"
            )
        more = self._stream.read(min(max(16 * BLOCK, 3 * held), limits.RECORD_SIZE + 1 - held))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
