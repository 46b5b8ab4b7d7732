"""HTML: a page's main content, without its menus, banners and scripts."""

import codecs
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.streams import Input

DEEPEST = 5_000
"""Parsing takes time in the square of the depth."""

_OPAQUE = "script, style, noscript, template, svg, math, iframe, object, select, button, textarea"
_ATTRIBUTES = r"""[\s/](?:[^<>=]++|="[^"]*+"|='[^']*+'|=){0,500}+"""
_OPAQUE_TAG = re.compile(rf"<(/?)(title|{_OPAQUE.replace(', ', '|')})({_ATTRIBUTES})?>", re.IGNORECASE)
_TAG_OR_COMMENT = re.compile(rf"<!--.*?(?:-->|\Z)|{_OPAQUE_TAG.pattern}", re.IGNORECASE | re.DOTALL)
_RAW = ("script", "style", "textarea", "title")
"""In these, nothing starts a comment."""
_QUOTING = ("script", "style", "title")
"""These may mention their own tag."""
_LEFT_OPEN = ("script", "style", "svg", "math")
"""In a page, unclosed code was cut short, and the parser finds the end of a drawing."""
_CONTROLS = ("button", "select")
_CONTROL_LABEL = re.compile(r"(?:[^<]++|</?opt[^<>]*+>)*+", re.IGNORECASE)
_NOT_PROSE = (
    f"{_OPAQUE}, rt, pre > code, "
    ".highlight pre, a.headerlink, sup.reference, .footnote-ref, .footnote-backref, "
    "[hidden]:not([hidden=until-found]), [style*='display:none'], "
    "[style*='display: none']"
)
_LANDMARKS = (
    "nav, aside, dialog, footer, header:not(article *, main *, section *, [role=main] *), [aria-hidden=true], "
    "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog]"
)
_FURNITURE = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|top|primary|global|left|right|mw)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|toc|pagination|comments|related|share|"
    r"sharing|social|newsletter|ads?|advert|advertisement|promo|cookies?|consent|skip|editsection|sr-only)"
    r"(?:[-_]?(?:bar|banner|notice|links?|buttons|posts|articles|list|menu|box|wrapper|container|consent))?(?:\s|$)",
    re.IGNORECASE,
)
_BLOCKS = (
    "address, article, aside, blockquote, caption, dd, details, div, dl, dt, fieldset, figcaption, figure, footer, "
    "form, h1, h2, h3, h4, h5, h6, header, hr, li, main, nav, ol, p, pre, section, summary, table, td, th, tr, ul"
)
_METADATA = {
    "author": "meta[name=author i]",
    "description": "meta[name=description i]",
    "date": "meta[property='article:published_time'], meta[name=date i]",
    "url": "meta[property='og:url'], link[rel=canonical]",
}
_CHARSET = re.compile(rb"""<(?:meta[^>]{1,200}?charset|\?xml[^>]{1,50}?encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CONTAINER = re.compile(
    r"<(/?)(?:article|aside|b|blockquote|center|details|div|em|fieldset|figure|footer|header|i|main|nav|pre|section|"
    r"span|table|[uod]l)[\s>]",
    re.IGNORECASE,
)
_TITLE_GAP = re.compile(" [|:·–—-] ")
_PARAGRAPH_END, _LINE_END = "\u2029", "\u2028"


def fields(source: Input) -> dict[str, Any]:
    page = parse(_with_declared_encoding(source).whole_text())
    tags = {name: page.css_first(selector) for name, selector in _METADATA.items()}
    found = {name: tag.attributes.get("content") or tag.attributes.get("href") for name, tag in tags.items() if tag}
    title = page.css_first("title")
    return found | title_and_text(page.body and _main_content(page.body), _one_line(title) if title else "")


def parse(html: str, is_prose: bool = False) -> Any:
    """Where the markup `is_prose`, as Markdown is, any tag may be only the mention of one."""
    if html.count("<") > DEEPEST:
        depths = accumulate(-1 if closing else 1 for closing in _CONTAINER.findall(html))
        if max(depths, default=0) > DEEPEST:
            raise BadRecordError(f"its elements are nested deeper than the limit of {DEEPEST:,} levels")
    page = LexborHTMLParser(_mended(html, is_prose))
    _remove(page.css(_NOT_PROSE), keeping=page.body)
    return page


def _mended(html: str, is_prose: bool) -> str:
    """The parser would put all that follows an unclosed tag in its element, and so out of the text."""
    pieces, done = [], 0
    for tag in _unclosed(html, is_prose):
        name, end = tag[2].lower(), tag.end()
        if tag[0].endswith("/>"):
            mended = ""
        elif not is_prose and name in _LEFT_OPEN:
            continue
        elif not is_prose and name in _CONTROLS and (label := _CONTROL_LABEL.match(html, end)):
            mended, end = f"{tag[0]}{label[0]}</{name}>", label.end()
        else:
            mended = "" if tag[3] else f"&lt;{tag[0][1:]}"  # Promise<Object>
        pieces += [html[done : tag.start()], mended]
        done = end
    return "".join(pieces) + html[done:]


def _unclosed(html: str, is_prose: bool) -> list[re.Match[str]]:
    """The opaque tags, outside comments, that no end tag of their own follows. XHTML's ``<script/>`` is one."""
    waiting: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    unclosed, at = [], 0
    while tag := (_OPAQUE_TAG if any(map(waiting.get, _RAW)) else _TAG_OR_COMMENT).search(html, at):
        at = tag.end()
        if not tag[2]:  # a comment
            continue
        name = tag[2].lower()
        starts_block = is_prose and html[tag.start() - 1] == "\n"  # so the one that waits was only mentioned
        if tag[1]:
            del waiting[name][-1:]
        elif tag[0].endswith("/>"):
            unclosed.append(tag)
        elif starts_block or not (name in _QUOTING and waiting[name]):
            waiting[name].append(tag)
    return sorted(chain(unclosed, *waiting.values()), key=re.Match.start)


def title_and_text(root: Any, stated_title: str) -> dict[str, Any]:
    """The first heading is the title unless another is stated. "Heat pumps | Acme" states "Heat pumps"."""
    if root is None:
        return {"title": stated_title}
    title = stated_title
    heading = root.css_first("h1")
    words = _one_line(heading) if heading else ""
    if words and (not title or f"|{_TITLE_GAP.sub('|', words)}|" in f"|{_TITLE_GAP.sub('|', title)}|"):
        title = words
        heading.decompose()
    for block in root.css("pre:not(pre *)"):
        block.replace_with(_PARAGRAPH_END + block.text().replace("\n", _LINE_END) + _PARAGRAPH_END)
    for line_break in root.css("br"):
        line_break.insert_after(_LINE_END)
    for block in root.css(_BLOCKS):
        block.insert_before(_PARAGRAPH_END)
        block.insert_after(_PARAGRAPH_END)
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in paragraph.split(_LINE_END)).strip()
        for paragraph in root.text().split(_PARAGRAPH_END)
        if paragraph and not paragraph.isspace()
    )
    return {"title": title, "text": "\n\n".join(paragraphs)}


def _main_content(body: Any) -> Any:
    """What the page marks as its main content, less whatever is marked as, named as or looks like a menu."""
    root = body
    for selector in ("main, [role=main]", "article:not(article *, aside *)"):
        marked = root.css(selector)
        if len(marked) == 1 and _size(marked[0]) * (10 if selector.startswith("main") else 3) > _size(root):
            root = marked[0]
    _remove(root.css(_LANDMARKS), keeping=root)
    half = _size(root) / 2  # no name or shape condemns most of a page
    _remove([node for node in root.css("[class], [id]") if _is_furniture(node) and _size(node) < half], keeping=root)
    _remove([node for node in root.css("ul, ol, div, td") if _is_list_of_links(node, half)], keeping=root)
    return root


def _is_furniture(node: Any) -> bool:
    if node.tag not in ("div", "ul", "ol", "table", "td", "a", "span", "p", "form"):
        return False  # a section called "navigation" or "cookies" may well be about them
    attributes = node.attributes
    return bool(_FURNITURE.search(f"{attributes.get('class')} {attributes.get('id')}"))


def _is_list_of_links(node: Any, largest: float) -> bool:
    if node.tag in ("div", "td") and any(child.tag in ("div", "p", "table") for child in node.iter()):
        return False
    links = node.css("a[href]")
    return len(links) > 2 and sum(map(_size, links)) > 0.8 * (size := _size(node)) and size < largest


def _remove(nodes: list[Any], keeping: Any) -> None:
    for node in reversed(nodes):  # children before their parents
        if node.tag != "html" and (keeping is None or node.mem_id != keeping.mem_id):
            node.decompose()


def _size(node: Any) -> int:
    return len(node.text(strip=True))


def _one_line(node: Any) -> str:
    for line_break in node.css("br"):
        line_break.insert_after(" ")
    return " ".join(node.text().split())


def _with_declared_encoding(source: Input) -> Input:
    """As in browsers, Latin-1 and ASCII mean Windows-1252, and a declaration that can be read is not in UTF-16."""
    if not source.options.encoding and (declared := _CHARSET.search(source.head)):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(declared[1].decode()).name
            if "<".encode(name) == b"<":
                encoding = "cp1252" if name in ("iso8859-1", "ascii") else name
                return replace(source, options=replace(source.options, encoding=encoding))
    return source
