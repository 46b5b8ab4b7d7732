"""Finding addresses, markup, formulas and code, whose pieces must not become phrases.

Each function returns where the thing that starts at `start` ends, or `start` if there is none.
"""

from kephex_es.analysis.characters import DIGIT, LOWER, NEWLINE, UPPER
from kephex_es.analysis.compiling import step
from kephex_es.analysis.kernels import Array

_LONGEST_INLINE = 500
_LONGEST_BLOCK = 20_000
_LONGEST_WITHOUT_SIGN = 100


@step
def markup_end(text: Array, kinds: Array, start: int, limit: int) -> int:
    """A tag, a character reference, a terminal's colour code, a TeX formula, or code between backticks."""
    first, second = text[start], text[start + 1]
    if first == ord("<") and (kinds[second] >= LOWER or second == ord("/") or second == ord("!")):
        return _tag_end(text, kinds, start, min(limit, start + _LONGEST_INLINE))
    if first == 0x1B and second == ord("["):
        end = start + 2
        while kinds[text[end]] == DIGIT or text[end] == ord(";"):
            end += 1
        return end + (kinds[text[end]] >= LOWER)
    if first == ord("&"):
        end = start + 1
        while kinds[text[end]] >= DIGIT or (end == start + 1 and text[end] == ord("#")):
            end += 1
        return end + 1 if text[end] == ord(";") and start + 2 < end < start + 10 else start
    if first == ord("`") and second == ord("`") and text[start + 2] == ord("`"):
        for at in range(start + 3, min(limit - 2, start + _LONGEST_BLOCK)):
            if text[at] == first and text[at + 1] == first and text[at + 2] == first:
                return at + 3
    elif (first == ord("$") or first == ord("`")) and kinds[second] > NEWLINE and text[start - 1] != ord("`"):
        for at in range(start + 2, min(limit, start + _LONGEST_INLINE)):
            if text[at] == first:  # in "$5 or $6" and "US$5" the second sign opens a price
                return at + 1 if kinds[text[at - 1]] > NEWLINE and kinds[text[at + 1]] != DIGIT else start
    return start


@step
def _tag_end(text: Array, kinds: Array, start: int, limit: int) -> int:
    spaced = assigns = False
    for at in range(start + 1, limit):
        if text[at] == ord("<"):
            break
        if text[at] == ord(">"):  # "x <y and z> 0" is no tag
            return at + 1 if assigns or not spaced or text[at - 1] == ord("/") or text[start + 1] == ord("!") else start
        spaced |= kinds[text[at]] <= NEWLINE
        assigns |= text[at] == ord("=")
    return start


@step
def code_end(text: Array, kinds: Array, start: int) -> int:
    """A web or mail address, a path, a formula, an identifier or a call."""
    end, dots, brackets, is_code = start, 0, 0, False
    while kinds[text[end]] > NEWLINE or (
        is_code and brackets > 0 and text[end] == ord(" ") and text[end - 1] == ord(",")
    ):
        before, point, after = text[end - 1], text[end], text[end + 1]
        if kinds[point] < DIGIT:
            joins = kinds[before] >= DIGIT and kinds[after] >= DIGIT
            if point == ord("<") or point == ord("`") or point == 0x1B or (point == ord("]") and after == ord("(")):
                break
            brackets += int(point == ord("(") and end > start) - int(point == ord(")"))
            if point == ord("$") and not is_code:
                break
            if point == ord("=") or point == ord("\\") or point == ord("{") or point == ord("}") or point == ord("^"):
                is_code = True
            elif point == ord("/"):
                is_code |= before == ord(":") or (kinds[after] >= LOWER and (dots > 0 or kinds[before] < DIGIT))
            elif point == ord("@"):
                is_code |= kinds[after] >= DIGIT
            elif point == ord("_"):
                is_code |= joins
            elif point == ord("."):
                dots += joins and kinds[after] != UPPER and kinds[text[end + 2]] >= LOWER
                is_code |= dots > 1
            elif point == ord("(") and kinds[before] >= LOWER:  # but "cable(s)" and "machine(SVM)" are prose
                is_code |= kinds[after] != UPPER and not (after == ord("s") and text[end + 2] == ord(")"))
            elif point == ord(":"):
                is_code |= after == ord(":")
        end += 1
        if not is_code and end > start + _LONGEST_WITHOUT_SIGN:
            break
    if is_code and end - start > 1 and text[end - 1] == ord("."):
        end -= 1
    return end if is_code else start
