"""Markdown: its prose without the markup, and its front matter as fields."""

import re
import tomllib
from typing import Any

import cmarkgfm
import yaml

from kephex_es.sources import limits
from kephex_es.sources.formats import html
from kephex_es.sources.streams import Input

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_LONGEST_FRONT_MATTER = 100_000
_KEEP_HTML = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES  # only its text is taken


def fields(source: Input) -> dict[str, Any]:
    text, stated = source.whole_text(), {}
    found = _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER])
    if found and (stated := _front_matter(found[1], found[2])):
        text = text[found.end() :]
    rendered = cmarkgfm.markdown_to_html_with_extensions(text, _KEEP_HTML, ["table", "strikethrough"])
    page = html.parse(rendered, is_prose=True)
    title = stated.pop("title", None) or stated.pop("Title", None)
    return html.title_and_text(page.body, str(title or "")) | {"front_matter": stated}


def _front_matter(fence: str, text: str) -> dict[str, Any]:
    """Nothing where the lines between two rules turn out to be prose. YAML's values stay strings, as CSV's do."""
    try:
        if fence == "+++":
            return tomllib.loads(text)
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.NESTING or isinstance(event, yaml.AliasEvent):  # aliases can stand for billions of values
                return {}
        stated = yaml.load(text, yaml.CBaseLoader)
    except yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError:
        return {}
    return stated if isinstance(stated, dict) else {}
