"""PDF: the text layer of every page."""

import re
import sys
import threading
from contextlib import closing
from itertools import groupby
from statistics import median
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
_OPENING = 1000
"""How many characters of the first page are searched for a heading."""


def fields(source: Input) -> dict[str, Any]:
    pdfium = require("pypdfium2", "pdf")
    try:
        with source.seekable() as file, _ONE_AT_A_TIME, closing(pdfium.PdfDocument(file)) as pdf:
            stated, pages = pdf.get_metadata_dict(), _pages(pdf)
            title = "" if _NO_REAL_TITLE.search(stated["Title"]) else stated["Title"].strip()
            heading = "" if title or not pages else _heading(pdf)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise BadRecordError("locked with a password; save a copy without one") from None
        raise BadRecordError("not a PDF, or a damaged one") from error
    blank = pages.count("")
    if blank == len(pages):
        raise BadRecordError("it has no text, only images if it was scanned; run OCR on it first")
    if blank * 2 >= len(pages):
        source.notify(f"{source.name}: {blank} of {len(pages)} pages have no text. If they were scanned, run OCR.")
    if heading:
        title, pages[0] = " ".join(heading.split()), pages[0].replace(heading, "\n", 1).strip()
    date = _DATE.match(stated["CreationDate"])
    return {
        "title": title,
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
        pages.append(_plain(text))
    return pages


def _heading(pdf: Any) -> str:
    """The largest print that opens the first page, if it stands out from the rest. Few PDFs state a title."""
    with closing(pdf[0]) as page, closing(page.get_textpage()) as layer:
        code_at, heights = require("pypdfium2.raw", "pdf").FPDFText_GetUnicode, {}
        for place in range(min(layer.count_chars(), _OPENING)):
            if chr(min(code_at(layer, place), sys.maxunicode)).isalpha():
                _, bottom, _, top = layer.get_charbox(place, loose=True)
                heights[place] = round(top - bottom)
        least = 1.25 * median(heights.values() or [0])
        runs = [(height, list(places)) for height, places in groupby(heights, heights.__getitem__) if height > least]
        runs = [(height, places) for height, places in runs if 4 <= len(places) <= 200]  # no drop capital or preamble
        if not runs:
            return ""
        places = max(runs, key=lambda run: run[0])[1]
        before, words = layer.get_text_range(0, places[0]), layer.get_text_range(places[0], places[-1] + 1 - places[0])
        after = layer.get_text_range(places[-1] + 1)
    return _plain(before.rpartition("\n")[2] + words + after.partition("\r")[0])  # whole lines


def _plain(text: str) -> str:
    """PDFium puts a mark in place of a hyphen that ends a line."""
    return text.replace("\r\n", "\n").replace("\ufffe", "-\n").replace("\x02", "-\n").strip()
