"""PDF: the text layer of every page."""

import re
import threading
from contextlib import closing
from typing import Any

from kephex_es.sources import limits
from kephex_es.sources.extras import require
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.streams import Input

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_NO_REAL_TITLE = re.compile(
    r"^(untitled|microsoft word - |\(?anonymous)|\.(docx?|pdf|dvi|tex|indd|odt)$", re.IGNORECASE
)
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")


def fields(source: Input) -> dict[str, Any]:
    pdfium = require("pypdfium2", "pdf")
    try:
        with source.seekable() as file, _ONE_AT_A_TIME, closing(pdfium.PdfDocument(file)) as pdf:
            stated, pages = pdf.get_metadata_dict(), _pages(pdf)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise BadRecordError("locked with a password; save a copy without one") from None
        raise BadRecordError("not a PDF, or a damaged one") from error
    blank = pages.count("")
    if blank == len(pages):
        raise BadRecordError("it has no text, only images if it was scanned; run OCR on it first")
    if blank * 2 >= len(pages):
        source.notify(f"{source.name}: {blank} of {len(pages)} pages have no text. If they were scanned, run OCR.")
    date = _DATE.match(stated["CreationDate"])
    return {
        "title": "" if _NO_REAL_TITLE.search(stated["Title"]) else stated["Title"].strip(),
        "text": "\n\n".join(filter(None, pages)),
        "author": stated["Author"],
        "date": date and "-".join(date.groups()),
        "pages": len(pages),
    }


def _pages(pdf: Any) -> list[str]:
    pages, size = [], 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as layer:
            text = layer.get_text_range()
        limits.check_size(size := size + len(text))
        # PDFium puts a mark in place of a hyphen that ends a line.
        pages.append(text.replace("\r\n", "\n").replace("\ufffe", "-\n").replace("\x02", "-\n").strip())
    return pages
