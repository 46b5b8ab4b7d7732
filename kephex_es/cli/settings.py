"""The options that decide which keyphrases a document gets."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from kephex_es.cli.groups import Group
from kephex_es.settings import Method, Neighbours, Ranker, Restart, Settings, Weighting

_PAPERS = "The papers' variants"


@dataclass(frozen=True)
class Given:
    """The settings that the command line names."""

    values: dict[str, Any]
    files: dict[str, Path | None]
    """Each replaces one list of the vocabulary."""

    def over(self, base: Settings) -> Settings:
        return replace(base, vocabulary=base.vocabulary.with_files(**self.files), **self.values)


def _choices(
    method: Annotated[Method | None, Option(help="How phrases are ranked.", show_default="blend")] = None,
    language: Annotated[str | None, Option(help="An ISO 639-1 code, such as en, or auto.", show_default="auto")] = None,
    block: Annotated[Path | None, Option(metavar="FILE", help="Phrases never to use, one a line.")] = None,
    keep: Annotated[Path | None, Option(metavar="FILE", help="Phrases to use wherever they occur, one a line.")] = None,
    synonyms: Annotated[
        Path | None, Option(metavar="FILE", help="Phrases that count as one, a group a line: truck, lorry.")
    ] = None,
    model: Annotated[Path | None, Option(help="A ranker made by `kephex train`.", exists=True, dir_okay=False)] = None,
    lsaf: Annotated[
        int | None, Option(help="TeKET: the fewest times a candidate must be seen.", rich_help_panel=_PAPERS)
    ] = None,
    mamu: Annotated[int | None, Option(help="TeKET: the lowest cohesiveness kept.", rich_help_panel=_PAPERS)] = None,
    weighting: Annotated[Weighting | None, Option(help="SOC-PMI: word weights.", rich_help_panel=_PAPERS)] = None,
    ranker: Annotated[Ranker | None, Option(help="SOC-PMI: how words add up.", rich_help_panel=_PAPERS)] = None,
    neighbours: Annotated[
        Neighbours | None, Option(help="SOC-PMI: equation 12 or 13.", rich_help_panel=_PAPERS)
    ] = None,
    restart: Annotated[
        Restart | None, Option(help="SOC-PMI: where PageRank restarts.", rich_help_panel=_PAPERS)
    ] = None,
) -> Given:
    values = {
        "method": method,
        "language": language,
        "model": model and model.read_bytes(),
        "lsaf": lsaf,
        "mamu": mamu,
        "weighting": weighting,
        "ranker": ranker,
        "neighbours": neighbours,
        "restart": restart,
    }
    files = {"block": block, "keep": keep, "synonyms": synonyms}
    return Given({name: value for name, value in values.items() if value is not None}, files)


Choices = Annotated[Given, Group(_choices, "Keyphrases")]
Workers = Annotated[int | None, Option(min=1, help="Threads to work on.", show_default="all cores")]
