import pytest

from kephex_es.analysis import analyse
from kephex_es.documents import Document
from kephex_es.errors import UsageError
from kephex_es.languages import TAGGED
from kephex_es.settings import Settings
from languages.samples import ALL


def detected(*texts):
    return analyse([Document(str(number), "", text) for number, text in enumerate(texts)], Settings()).languages


@pytest.mark.parametrize("code", ALL)
def test_a_short_report_is_recognised(code):
    assert detected(ALL[code][0]) == [code]
    assert detected(ALL[code][0].upper()) == ["en" if code == "und" else code]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("réseau de neurones", "fr"),
        ("energía eólica marina", "es"),
        ("Künstliche Intelligenz in der Medizin", "de"),
        ("Новая линия метро", "ru"),
        ("नई मेट्रो लाइन", "hi"),
        ("城市地铁今天开通", "zh"),
        ("서울 지하철 새 노선 개통", "ko"),
        ("ახალი მეტროს ხაზი", "ka"),
        ("使用 Python 和 TensorFlow 训练神经网络模型", "zh"),
        ("Le modèle utilise le deep learning et un random forest pour classer les images.", "fr"),
    ],
)
def test_a_few_words_can_be_enough(text, code):
    assert detected(text) == [code]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Thanks",
        "12 345 !!!",
        "FLOOD WARNING FOR THE COAST",
        "kubernetes, terraform, nginx, grafana, istio, ansible, prometheus, redis, kafka",
        "kubernetes terraform nginx grafana istio ansible",
        "metformin; atorvastatin; lisinopril; omeprazole; amlodipine",
        "Los Angeles, Las Vegas, El Paso, San Antonio, La Jolla",
        "Giuseppe Verdi, Giacomo Puccini, Gioachino Rossini, Vincenzo Bellini",
        "La La Land",
        "Leonardo da Vinci",
        "Real Madrid vs Barcelona",
        "lol omg u r so gr8 @jo #tbt https://t.co/de/la/que",
        "Café résumé tips",
        "Schrödinger operators on Kähler manifolds",
        "De novo protein design in vivo",
        "Die casting",
        "Escherichia coli and Staphylococcus aureus",
        "The sign read 地铁 and pointed to the subway.",
        "α-synuclein and β-amyloid",
        "x = foo(bar, baz); y = qux[i] + de_la(x)",
        "Qty 14 pcs vs 12 pcs, wt 3.5 lbs vs 4 lbs, vol 20 cbm vs 31 cbm, amt 70 usd vs 64 usd, pkg 9 ctn vs 8 ctn",
    ],
)
def test_short_and_odd_english_stays_english(text):
    assert detected(text) == ["en"]


@pytest.mark.parametrize(
    "text",
    [
        "Mae'r cyngor wedi penderfynu cau'r ysgol gynradd yn y pentref oherwydd bod nifer y disgyblion wedi gostwng.",
        "Udalak erabaki du herriko eskola ixtea, ikasle kopurua asko jaitsi delako eta ez dagoelako dirurik.",
        "Linnavalitsus otsustas sulgeda küla algkooli, sest õpilaste arv on viimastel aastatel kiiresti vähenenud.",
        "Dawladda ayaa go'aansatay in la xiro dugsiga tuulada sababtoo ah tirada ardayda ayaa hoos u dhacday.",
        "Umkhandlu unqume ukuvala isikole sasemakhaya ngoba inani labafundi lehlile kakhulu eminyakeni yamuva nje.",
        "Këshilli vendosi të mbyllë shkollën e fshatit sepse numri i nxënësve ka rënë shumë vitet e fundit.",
    ],
)
def test_an_unknown_language_gets_no_other_language_s_tagger(text):
    assert detected(text)[0] not in TAGGED


def test_a_long_text_is_judged_by_its_bulk_and_not_by_its_abstract():
    assert detected(ALL["en"][0] * 5 + ALL["es"][0] * 60) == ["es"]
    assert detected(ALL["fr"][0] * 5 + ALL["en"][0] * 60) == ["en"]


def test_a_document_s_language_does_not_depend_on_its_batch():
    texts = [text[:size] for text, _ in ALL.values() for size in (0, 12, 30, 500)]
    assert detected(*texts) == [detected(text)[0] for text in texts]


def test_a_given_language_is_not_questioned():
    assert analyse([Document("1", "", ALL["en"][0])], Settings(language="cy")).languages == ["cy"]


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("German", "Did you mean 'de'"),
        ("pt_BR", "Did you mean 'pt'"),
        ("xx", "ISO 639-1"),
        ("../en", "ISO"),
        ("", "ISO"),
    ],
)
def test_an_unknown_code_is_refused(given, advice):
    with pytest.raises(UsageError, match=advice):
        Settings(language=given)
