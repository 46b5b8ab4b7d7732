import gzip
from copy import deepcopy

import numpy as np
import pytest

from kephex_es import languages
from kephex_es.analysis import detection
from kephex_es.analysis import lexicon as lexicons
from kephex_es.analysis.tagger import TAGS
from kephex_es.languages.catalogue import CATALOGUE, DATA
from kephex_es.training import inflection, lexicon, treebank
from kephex_es.training.language import train

WORDS = {
    "NOUN": ["casa", "red", "energía", "parque", "ciudad"],
    "ADJ": ["eólica", "grande", "neuronal", "verde"],
    "VERB": ["crece", "llega", "funciona"],
}


def write_treebank(path, sentences):
    blocks = ["\n".join("\t".join([*row[:4], *"_____", *(row[4:] or "_")]) for row in rows) for rows in sentences]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("\n\n".join(blocks).encode()))
    return path


def sentence(*tagged):
    return [(str(number), word, word, tag) for number, (word, tag) in enumerate(tagged, 1)]


def test_a_treebank_is_read_as_the_scanner_cuts_text(tmp_path):
    rows = [
        *[("1-2", "hacerlo", "_", "_"), ("1", "hacer", "hacer", "VERB"), ("2", "lo", "él", "PRON")],
        *[("3-4", "del", "_", "_"), ("3", "de", "de", "ADP"), ("4", "el", "el", "DET")],
        *[("5", "l'", "le", "DET", "SpaceAfter=No"), ("6", "eau", "eau", "NOUN")],
    ]
    [read] = treebank.read(write_treebank(tmp_path / "one.conllu.gz", [rows]), as_scanned=True)
    assert [f"{form}/{TAGS[tag]}" for form, tag in read] == [
        "hacerlo/VERB",
        "del/ADPOSITION",
        "l'/DETERMINER",
        "eau/NOUN",
    ]


def test_a_language_is_trained_from_its_file_and_its_treebanks(tmp_path, monkeypatch):
    monkeypatch.setattr(lexicon, "_COMMONEST_WORDS", 3000)
    monkeypatch.setattr(inflection, "_COMMONEST_WORDS", 3000)
    sentences = [
        sentence(("la", "DET"), (noun, "NOUN"), (adjective, "ADJ"), (verb, "VERB"), (".", "PUNCT"))
        for noun in WORDS["NOUN"]
        for adjective in WORDS["ADJ"]
        for verb in WORDS["VERB"]
    ]
    write_treebank(tmp_path / "treebanks" / "seen.conllu.gz", sentences[::2])
    write_treebank(tmp_path / "treebanks" / "unseen.conllu.gz", sentences[1::2])
    facts = deepcopy(languages.load("es").facts) | {"treebanks": ["seen"], "measured_on": "unseen"}
    spanish = languages.Language("es", facts)
    spanish.model_file, spanish.forms_file = tmp_path / "es.npz", tmp_path / "es.forms.gz"

    assert train(spanish, tmp_path) == 1
    assert np.any(lexicons.Lexicon.read(spanish, spanish.model_file).weights)
    assert [spanish.fold(word) for word in ("redes", "leyes", "casas", "Luis")] == ["red", "ley", "casa", "luis"]


@pytest.mark.parametrize("code", CATALOGUE)
def test_every_listed_language_is_shipped_whole(code):
    known = lexicons.load(code)
    assert bool(len(known.weights)) == CATALOGUE[code].tagged
    assert (len(known.entries) > 5000) == bool(CATALOGUE[code].wordfreq)
    assert set(known.language.lists.get("compounding", ())) <= set(known.language.lists.get("link", ()))


def test_the_detector_was_built_for_the_listed_languages():
    with np.load(detection.MODEL_FILE) as model:
        assert model["trigrams"].shape == (detection.TRIGRAM_ROWS, len(detection.BY_WORDS))


def test_the_models_leave_room_in_the_wheel():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 20e6
