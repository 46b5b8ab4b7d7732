"""The command that builds a language's shipped model: `python -m kephex_es.training.language`."""

from pathlib import Path
from typing import Annotated

import typer

from kephex_es import languages, sources
from kephex_es.documents import Document
from kephex_es.languages.language import DATA
from kephex_es.training import lexicon, tagger, treebank


def main(
    code: Annotated[str, typer.Argument(help="The language's ISO 639-1 code.")],
    treebanks: Annotated[list[Path], typer.Argument(help="Gzipped CoNLL-U files to train on.")],
    measure: Annotated[list[Path], typer.Option(help="A treebank, kept back, to measure on.")],
    text: Annotated[list[Path] | None, typer.Option(help="A collection that shows which words take capitals.")] = None,
) -> None:
    """Train the lexicon and tagger of one language, and save them in the package."""
    sentences = [sentence for path in treebanks for sentence in treebank.read(path)]
    scanned = [sentence for path in treebanks for sentence in treebank.read(path, as_scanned=True)]
    records = sources.read(text, sources.ReadOptions(), typer.echo) if text else ()
    known = lexicon.build(languages.load(code), sentences, [r.text for r in records if isinstance(r, Document)])
    model = tagger.train(
        known, sentences + [own for own, given in zip(scanned, sentences, strict=True) if own != given]
    )
    model.save(DATA / f"{code}.npz")
    for path in measure:
        typer.echo(f"{path.name}: {tagger.accuracy(model, list(treebank.read(path))):.2%}")


if __name__ == "__main__":
    typer.run(main)
