"""Which languages there are, and how well each is served."""

import tomllib
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from kephex_es.errors import UsageError, install_command

DATA = Path(__file__).with_name("data")
ENGLISH, UNRECOGNISED = "en", "und"
INSTALL_SEGMENTER = install_command("segmenter")


class Entry(NamedTuple):
    """A line of `data/languages.toml`, which explains the fields."""

    name: str
    analyzer: str | None = None
    tagged: bool = False
    wordfreq: str | None = None
    script: str = ""
    unspaced: bool = False

    def ranges(self) -> list[tuple[int, int]]:
        """The first and last code point of each part of its script."""
        return [(int(first, 16), int(last, 16)) for first, last in (part.split("-") for part in self.script.split())]


_FILE = tomllib.loads((DATA / "languages.toml").read_text("utf-8"))
CATALOGUE = {code: Entry(**facts) for code, facts in _FILE["languages"].items()}
ANALYZERS = {code: own.analyzer for code, own in CATALOGUE.items() if own.analyzer}
"""The engine's text analyzer for each language that has one."""
TAGGED = tuple(code for code, own in CATALOGUE.items() if own.tagged)


def entry(code: str) -> Entry:
    return CATALOGUE.get(code) or Entry(code)


def check_code(code: str) -> None:
    if code in CATALOGUE or code in _FILE["others"].split():
        return
    given = str(code).strip().lower().replace("_", "-").partition("-")[0]
    meant = [known for known, own in CATALOGUE.items() if given in (known, own.name.lower())]
    advice = f"Did you mean {meant[0]!r}?" if meant else f"Give an ISO 639-1 code, such as {', '.join(TAGGED)}."
    raise UsageError(f"Unknown language {code!r}. {advice} Say auto to have each document's language detected.")


def has_segmenter() -> bool:
    return find_spec("icu4py") is not None


def summary(documents: Mapping[str, int]) -> list[str]:
    """What to tell of a run that had this many documents in each language: nothing, if all were English."""
    codes = sorted(documents, key=lambda code: (-documents[code], code))
    if set(codes) <= {ENGLISH}:
        return []
    unsegmented = [code for code in codes if entry(code).unspaced and not has_segmenter()]
    simpler = [code for code in codes if not entry(code).tagged and code not in unsegmented]
    lines = ["Languages: " + ", ".join(f"{entry(code).name} {documents[code]:,}" for code in codes) + "."]
    if simpler:
        lines.append(f"The simpler method, with no tagger and no folding of inflections, took: {_names(simpler)}.")
    if unsegmented:
        lines.append(
            f"Text in {_names(unsegmented)} gave no keyphrases, since it needs a segmenter: "
            f"{INSTALL_SEGMENTER}, then run `extract` again, or `rebuild` the index."
        )
    return lines


def _names(codes: list[str]) -> str:
    return ", ".join(entry(code).name for code in codes)
