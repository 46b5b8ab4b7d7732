"""The command that builds the languages' shipped models: `python -m kephex_es.training.language DATA [CODE]...`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from kephex_es import languages, sources
from kephex_es.analysis.detection import MODEL_FILE
from kephex_es.documents import Document
from kephex_es.languages import Language
from kephex_es.languages.catalogue import CATALOGUE
from kephex_es.languages.folding import write_forms
from kephex_es.training import detection, inflection, lexicon, tagger, treebank


def main(
    data: Annotated[
        Path, typer.Argument(help="Holds treebanks/NAME.conllu.gz and keyphrases/NAME.jsonl.gz.", exists=True)
    ],
    codes: Annotated[list[str] | None, typer.Argument(help="The languages to train.", show_default="all")] = None,
) -> None:
    """Train each language's lexicon, tagger and inflections, and the detector, and save them in the package."""
    if unlisted := [code for code in codes or () if code not in CATALOGUE or not CATALOGUE[code].wordfreq]:
        raise typer.BadParameter(f"First give {unlisted[0]!r} a line, with `wordfreq`, in languages.toml.")
    for language in map(languages.load, codes or CATALOGUE):
        if language.entry.tagged:
            accuracy = train(language, data)
            typer.echo(f"{language.entry.name}: {accuracy:.2%} on {language.facts['measured_on']}")
        elif language.entry.wordfreq:
            lexicon.of_frequencies(language).save(language.model_file)
    np.savez_compressed(MODEL_FILE, **detection.build()._asdict())


def train(language: Language, data: Path) -> float:
    """Save the models of a language that has a tagger, and return that tagger's accuracy."""
    facts = language.facts
    *paths, kept_back = (
        data / "treebanks" / f"{name}.conllu.gz" for name in (*facts["treebanks"], facts["measured_on"])
    )
    if "likely" in facts["folding"]:
        write_forms(language.forms_file, inflection.learn(language, (own for p in paths for own in treebank.lemmas(p))))
    sentences = [sentence for path in paths for sentence in treebank.read(path)]
    scanned = [sentence for path in paths for sentence in treebank.read(path, as_scanned=True)]
    records = sources.read([data / "keyphrases" / f"{name}.jsonl.gz" for name in facts.get("texts", ())])
    known = lexicon.build(language, sentences, [record.text for record in records if isinstance(record, Document)])
    model = tagger.train(
        known, sentences + [own for own, given in zip(scanned, sentences, strict=True) if own != given]
    )
    model.save(language.model_file)
    return tagger.accuracy(model, list(treebank.read(kept_back)))


if __name__ == "__main__":
    typer.run(main)
