import subprocess
import sys

import pytest

from kephex_es.languages import identity

SAME = {
    "de": """neuronales Netz, neuronale Netze, Neuronalen Netzen, neuronalen Netzes; Haus, Häuser, Häusern, Hauses
        Windkraftanlage, Windkraftanlagen; Straße, Strassen; Lehrer, Lehrern, Lehrers; Krankenhaus, Krankenhäuser
        künstliche Intelligenz, künstlicher Intelligenz; Stadt, Städte, Städten; Ergebnis, Ergebnisse, Ergebnissen
        Algorithmus, Algorithmen; Student, Studenten; Lehrerin, Lehrerinnen
        Zahnradbahnkrankenhaus, Zahnradbahnkrankenhäuser
        erneuerbare Energie, erneuerbaren Energien; rotes Auto, rote Autos; Kind, Kinder, Kindern, Kindes
        Nation, Nationen; Patient, Patienten; international, internationalen
        Kampfflugzeug, Kampfflugzeuge; eigen, eigene""",
    "es": """energía eólica, energías eólicas; eólico, eólica; red neuronal, redes neuronales; luz, luces
        imagen, imágenes
        nación, naciones; país, países; clase, clases; francés, franceses, francesa; política, políticas; ley, leyes""",
    "fr": """réseau de neurones, Réseaux de neurones; cheval, chevaux; social, sociale, sociaux, sociales; jeu, jeux
        traitement de l'eau, Traitement de l’eau; éolien, éolienne, éoliennes; actif, active; culturel, culturelles
        vert, verte; donnée, données; étudiant, étudiantes; travail, travaux""",
    "it": """rete neurale, reti neurali; eolico, eolica, eolici, eoliche; casa, case; caso, casi; problema, problemi
        banca, banche; parco, parchi; studio, studi; uomo, uomini; pompa di calore, pompe di calore; rosso, rossa""",
    "nl": """neuraal netwerk, neurale netwerken; boot, boten; kat, katten; huis, huizen; stad, steden; tafel, tafels
        auto, auto's; groot, grote; ziekenhuis, ziekenhuizen; mogelijkheid, mogelijkheden; zonnepaneel, zonnepanelen
        argument, argumenten; club, clubs; politiek, politieke; Spaans, Spaanse; cultureel, culturele""",
    "pt": """rede neural, redes neurais; eólico, eólicas; emissão, emissões; homem, homens; papel, papéis; luz, luzes
        português, portugueses, portuguesa; combustível fóssil, combustíveis fósseis; país, países""",
}
APART = {
    "de": "Reis Reise; Spiel Spieler; Fisch Fischer; Lehre Lehrer; Rat Rate; Kohl Kohle; Arbeit Arbeiter; Blut Blüte",
    "es": "caso casa; puerto puerta; libro libra; político política; banco banca; Mario María; mes mesa; físico física",
    "fr": "port porte; cour cours; fil fils; pari Paris; moi mois; mari marie; grain graine; médecin médecine",
    "it": """caso casa; casi case; porto porta; banco banca; politico politica; Mario Maria; pesce pesca
        tempo tempio; efficace efficacia""",
    "nl": "bom boom; bommen bomen; man maan; kan kans; werk werker; keuk keuken; pot poot; men mens",
    "pt": "caso casa; porto porta; pais país; bolo bola; político política; banco banca; mês mesa",
}


def groups(table):
    return [(code, group.strip()) for code, text in table.items() for group in text.replace("\n", ";").split(";")]


@pytest.mark.parametrize(("code", "forms"), groups(SAME))
def test_number_gender_and_case_are_folded(code, forms):
    assert len({identity(form, code) for form in forms.split(",")}) == 1


@pytest.mark.parametrize(("code", "pair"), groups(APART))
def test_different_words_stay_apart(code, pair):
    assert len({identity(word, code) for word in pair.split()}) == 2


def test_other_languages_fold_case_alone():
    assert identity("Линия Метро", "ru") == "линия метро"
    assert identity("İstanbul", "tr") == identity("istanbul", "tr")
    assert identity("ΟΔΟΣ", "el") == identity("οδος", "el")


def test_an_identity_does_not_depend_on_where_words_are_cut():
    assert identity("5G网络", "zh") == identity("5g 网 络", "zh") != identity("5G网", "zh")


def test_identities_load_no_numerical_library_and_only_their_own_language():
    script = """if True:
        import sys
        opened = []
        sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
        from kephex_es.languages import identity
        identity("Häuser", "de"), identity("城市地铁", "zh")
        print(sorted({"numpy", "numba", "nltk", "icu4py"} & set(sys.modules)))
        print(sorted(path.rpartition("data")[2][1:] for path in opened if path.endswith((".toml", ".gz", ".npz"))))
    """
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["[]", "['de.forms.gz', 'de.toml', 'languages.toml', 'zh.toml']"]
