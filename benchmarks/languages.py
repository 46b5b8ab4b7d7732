"""Quality and speed in each language, beside yake: `python benchmarks/languages.py DATA`.

Needs `pip install yake`. Prints the tables of docs/languages.md. yake is told the language; kephex detects it.
"""

import gzip
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import typer
import yake

from kephex_es import extract, languages
from kephex_es.analysis import analyse
from kephex_es.analysis.tagger import ADJECTIVE, NOUN
from kephex_es.documents import Document
from kephex_es.evaluation.keyphrases import CUTOFFS, measure, read_labelled
from kephex_es.settings import Settings
from kephex_es.training import treebank

LABELLED = ("fr-papyrus", "fr-wikinews", "fr-taln", "es-wicc", "pt-110-bn", "de-teket")
SENTENCES_A_DOCUMENT = 10

Extractor = Callable[[list[Document], str], list[list[str]]]


def with_kephex(documents: list[Document], code: str) -> list[list[str]]:
    return [[own.phrase for own in result.keyphrases] for result in extract(documents, top=max(CUTOFFS), workers=1)]


def with_yake(documents: list[Document], code: str) -> list[list[str]]:
    extractor = yake.KeywordExtractor(lan=code, top=max(CUTOFFS))
    texts = ("\n\n".join(filter(None, (document.title, document.text))) for document in documents)
    return [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in texts]


def timed(extractor: Extractor, documents: list[Document], code: str) -> tuple[list[list[str]], float]:
    """The lists, and the words read for each second of processor time, start-up apart."""
    extractor(documents[:1], code)
    started = time.process_time()
    lists = extractor(documents, code)
    seconds = time.process_time() - started
    return lists, sum(len(f"{document.title} {document.text}".split()) for document in documents) / seconds


def detected(documents: list[Document], code: str) -> str:
    return f"{Counter(analyse(documents, Settings()).languages)[code] / len(documents):.1%}"


def treebank_documents(path: Path, size: int) -> list[Document]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        sentences = [line.removeprefix("# text = ").strip() for line in lines if line.startswith("# text = ")]
    return [Document(str(at), "", " ".join(sentences[at : at + size])) for at in range(0, len(sentences), size)]


def folding(path: Path, code: str) -> tuple[str, str]:
    """The inflected nouns and adjectives that join their lemma, and the nouns that join another noun."""
    fold = languages.load(code).fold
    words = {(form.lower(), lemma.lower().replace("_", ""), tag) for form, lemma, tag in treebank.lemmas(path)}
    words = {word for word in words if word[2] in (NOUN, ADJECTIVE) and (word[0] + word[1]).isalpha()}
    joined = [fold(form) == fold(lemma) for form, lemma, _ in words if form != lemma]
    nouns = Counter(map(fold, {lemma for _, lemma, tag in words if tag == NOUN}))
    clashing = sum(count for count in nouns.values() if count > 1)
    return f"{sum(joined) / len(joined):.0%}", f"{clashing / nouns.total():.1%}"


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def main(data: Path) -> None:
    """DATA holds keyphrases/NAME.jsonl.gz and treebanks/NAME.conllu.gz."""
    heading("Set", "Detected", "F1@10", "yake", "Words a second", "yake")
    for name in LABELLED:
        labelled, code = read_labelled(data / "keyphrases" / f"{name}.jsonl.gz"), name[:2]
        documents, golds = [own.document for own in labelled], [own.gold for own in labelled]
        runs = [timed(extractor, documents, code) for extractor in (with_kephex, with_yake)]
        scores = [f"{measure(golds, lists)['F1@10']:.1f}" for lists, _ in runs]
        row(name, detected(documents, code), *scores, *(f"{round(speed, -3):,.0f}" for _, speed in runs))

    heading(
        "Treebank text",
        "Detected from one sentence",
        "From ten",
        "Forms merged",
        "Nouns confused",
        "Words a second",
        "yake",
    )
    for code in languages.TAGGED:
        name = languages.load(code).facts["measured_on"]
        path = data / "treebanks" / f"{name}.conllu.gz"
        sentences, documents = (treebank_documents(path, size) for size in (1, SENTENCES_A_DOCUMENT))
        speeds = [f"{round(timed(own, documents, code)[1], -3):,.0f}" for own in (with_kephex, with_yake)]
        row(name, detected(sentences, code), detected(documents, code), *folding(path, code), *speeds)


if __name__ == "__main__":
    typer.run(main)
