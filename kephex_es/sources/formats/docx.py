"""Word documents: paragraphs, tables, text boxes and notes, as they read with tracked changes accepted."""

from typing import Any

from kephex_es.sources import limits
from kephex_es.sources.extras import require
from kephex_es.sources.formats import archive
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.streams import Input

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = (f"{_WORD}del", f"{_WORD}moveFrom", f"{_WORD}tabs", _FALLBACK)
_MARKS = {
    f"{_WORD}{tag}": mark
    for tag, mark in {"p": "\0", "tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}.items()
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def fields(source: Input) -> dict[str, Any]:
    docx = require("docx", "docx")
    if source.head.startswith(_COMPOUND_FILE):
        raise BadRecordError("locked with a password, or in the old .doc format; save a plain .docx copy")
    try:
        with source.seekable() as file:
            parts = archive.checked_zip(file).infolist()
            limits.check_size(sum(part.file_size for part in parts if part.filename.endswith(".xml")) // 4)
            document = docx.Document(file)
        notes = [
            docx.oxml.parse_xml(link.target_part.blob)
            for link in document.part.rels.values()
            if link.reltype.endswith(("/footnotes", "/endnotes"))
        ]
        stated = document.core_properties
    except (*archive.FAILURES, AttributeError, KeyError, SyntaxError, ValueError) as error:
        raise BadRecordError("not a Word document, or a damaged one") from error
    paragraphs = [paragraph for root in (document.element.body, *notes) for paragraph in _paragraphs(root)]
    title, style = stated.title, _first_style(document)
    if style == "title" or (style == "heading 1" and title in ("", paragraphs[0])):
        title = paragraphs.pop(0)
    return {
        "title": title,
        "text": "\n\n".join(paragraphs),
        "author": stated.author,
        "date": stated.created and stated.created.date(),
    }


def _first_style(document: Any) -> str:
    """The name of the first paragraph's style, which unlike its id is the same in every language."""
    first = next((node for node in document.element.body.iter(f"{_WORD}p") if _paragraphs(node)), None)
    style = document.styles.element.get_by_id(first.style) if first is not None and first.style else None
    return "" if style is None else (style.name_val or "").lower()


def _paragraphs(root: Any) -> list[str]:
    for unseen in list(root.iter(*_UNSEEN)):
        unseen.clear()
    text = "".join(_MARKS.get(node.tag) or node.text or "" for node in root.iter(f"{_WORD}t", *_MARKS))
    return list(filter(None, map(str.strip, text.split("\0"))))
