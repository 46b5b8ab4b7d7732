"""Telling where sentences, headings and list items begin, and which line breaks only wrap a sentence."""

import numpy as np

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array
from kephex_es.analysis.lexicon import ABBREVIATION, BYLINE, STOP, USUALLY_LOWER
from kephex_es.analysis.scanner import BREAK, GLUED, LINE, NONPROSE, SENTENCE
from kephex_es.analysis.spellings import CAPITAL, DIGIT, FULL_STOP, INNER_CAPITAL, LETTER, TERMINAL

_NARROWEST_COLUMN = 30
_WIDEST_COLUMN = 130


@kernel
def mark_layout(
    text: Array, starts: Array, ends: Array, places: Array, spelling: Array, shape: Array, listed: Array, case: Array
) -> None:
    """Add to `places` the sentence starts, the line breaks that end a phrase, code and bylines."""
    count = len(places)
    line = 0
    while line < count:
        following, has_code = _line_end(places, line), False
        for token in range(line, following):
            has_code |= places[np.uint64(token)] & NONPROSE != 0 and text[starts[token]] != ord("&")
        if has_code and _is_code(text, starts, ends, line, following):
            for token in range(line, following):
                places[token] |= NONPROSE
        for token in range(
            line, _byline_end(text, starts, ends, places, spelling, shape, listed, case, line, following, has_code)
        ):
            places[token] |= NONPROSE if shape[spelling[token]] & CAPITAL or listed[spelling[token]] & BYLINE else 0
        if following < count and _ends_block(
            text, starts, ends, places, spelling, shape, listed, case, line, following
        ):
            places[following] |= BREAK | SENTENCE
        line = following
    pending, own = False, shape[0]
    for token in range(count):
        before, own = own, shape[np.uint32(spelling[token])]
        if own & (LETTER | DIGIT):
            if pending or (
                before & FULL_STOP and own & CAPITAL and _follows_initials(places, spelling, shape, listed, case, token)
            ):
                places[token] |= BREAK | SENTENCE
            pending = False
        else:
            pending |= bool(own & TERMINAL or places[token] & SENTENCE)
            if ends[token] == starts[token] and text[starts[token]] == ord("="):  # both sides are part of a formula
                places[max(token - 1, 0)] |= NONPROSE
                places[min(token + 1, count - 1)] |= NONPROSE


@step
def _line_end(places: Array, line: int) -> int:
    end = line + 1
    while end < len(places) and not places[np.uint64(end)] & LINE:
        end += 1
    return end


@step
def _is_code(text: Array, starts: Array, ends: Array, line: int, end: int) -> bool:
    if ends[end - 1] - starts[line] > _WIDEST_COLUMN:
        return False
    last = starts[end - 1]
    while text[last + 1] > ord(" "):
        last += 1
    return text[last] == ord(";") or text[last] == ord("{") or (text[last] == ord(":") and text[last - 1] == ord(")"))


@step
def _byline_end(
    text: Array,
    starts: Array,
    ends: Array,
    places: Array,
    spelling: Array,
    shape: Array,
    listed: Array,
    case: Array,
    line: int,
    end: int,
    has_code: bool,
) -> int:
    """The token up to which the line's names are its author's: after "By", before "wrote:" or beside a mail address."""
    token = line
    while token < end and (listed[spelling[token]] & BYLINE or text[starts[token]] == ord(":")):
        token += 1
    if line < token < end - 1 and shape[spelling[line]] & shape[spelling[token]] & shape[spelling[token + 1]] & CAPITAL:
        if case[spelling[token]] == USUALLY_LOWER and case[spelling[token + 1]] == USUALLY_LOWER:
            return line
        while token < end and (shape[spelling[token]] & CAPITAL or text[starts[token]] == ord(",")):
            token += 1
        return token
    if end - line < 2 or ends[end - 1] - starts[line] > _WIDEST_COLUMN or shape[spelling[end - 1]] & TERMINAL:
        return line
    if text[starts[end - 1]] == ord(":") and listed[spelling[end - 2]] & BYLINE:
        return end
    if not has_code:
        return line
    has_address, small = False, 0
    for token in range(line, end):
        small += shape[spelling[token]] & (LETTER | CAPITAL) == LETTER
        at = starts[token]
        while places[token] & NONPROSE and text[at] > ord(" ") and at < starts[token] + _NARROWEST_COLUMN:
            has_address |= text[at] == ord("@") and at > starts[token]
            at += 1
    return end if has_address and small < 2 else line


@step
def _ends_block(
    text: Array,
    starts: Array,
    ends: Array,
    places: Array,
    spelling: Array,
    shape: Array,
    listed: Array,
    case: Array,
    line: int,
    following: int,
) -> bool:
    """Whether the line that starts at token `line` is a heading, a list item or the end of a paragraph."""
    last, first = spelling[following - 1], spelling[following]
    after = _line_end(places, following)
    if text[starts[line]] == ord("#") or _is_item(text, starts, places, spelling, shape, following, after):
        return True
    if listed[last] & STOP or text[starts[following - 1]] == ord(","):
        return False
    width, next_width = ends[following - 1] - starts[line], ends[after - 1] - starts[following]
    if _is_item(text, starts, places, spelling, shape, line, following) and text[starts[following] - 1] != ord(" "):
        return width < 2 * _NARROWEST_COLUMN or bool(shape[first] & CAPITAL)
    if not shape[first] & (CAPITAL | DIGIT):
        return _is_label(spelling, shape, listed, line, following) and _is_label(
            spelling, shape, listed, following, after
        )
    if _is_label(spelling, shape, listed, line, following) or width > _WIDEST_COLUMN or 3 * width < 2 * next_width:
        return True
    in_capitals = True
    for token in range(line, following):
        own = spelling[token]
        in_capitals &= bool(shape[own] & CAPITAL or listed[own] & STOP or not shape[own] & LETTER)
    is_ordinary = case[first] == USUALLY_LOWER and not shape[first] & INNER_CAPITAL
    opens_name = after > following + 1 and shape[spelling[following + 1]] & CAPITAL
    return in_capitals or (is_ordinary and not shape[last] & CAPITAL and not opens_name)


@step
def _is_item(text: Array, starts: Array, places: Array, spelling: Array, shape: Array, line: int, end: int) -> bool:
    """Whether the line starts with a bullet, or with a number and a full stop or bracket."""
    if end - line < 2:
        return False
    first, second = text[starts[line]], text[starts[line + 1]]
    if shape[spelling[line]] == DIGIT:
        return end - line > 2 and (second == ord(".") or second == ord(")"))
    return first in (ord("-"), ord("*"), ord("+"), ord("•"), ord("–"), ord("#")) and not places[line + 1] & GLUED


@step
def _is_label(spelling: Array, shape: Array, listed: Array, line: int, end: int) -> bool:
    """Whether the line is a few words and no sentence."""
    if end - line > 4:
        return False
    for token in range(line, end):
        if listed[spelling[token]] & STOP or not shape[spelling[token]] & (LETTER | DIGIT):
            return False
    return True


@step
def _follows_initials(places: Array, spelling: Array, shape: Array, listed: Array, case: Array, token: int) -> bool:
    """Whether the full stop of the word before ends a sentence too, as in "in the U.S. Traffic resumed"."""
    before, own = spelling[token - 1], spelling[token]
    if places[token] & SENTENCE or not shape[before] & FULL_STOP or shape[own] & INNER_CAPITAL:
        return False
    if listed[own] & STOP:
        return True
    if shape[before] & CAPITAL and not shape[before] & INNER_CAPITAL:  # a title or a person's initial
        return False
    opens_name = token + 1 < len(places) and shape[spelling[token + 1]] & CAPITAL
    return case[own] == USUALLY_LOWER and not opens_name and not listed[before] & ABBREVIATION
