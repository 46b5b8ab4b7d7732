import pytest

from kephex_es import Settings, SourceError, UsageError, Vocabulary

PHRASES = ("C#", "café society", "wind turbine")
GROUPS = (("car", "motor car"), ("truck", "heavy goods vehicle", "lorry"))


@pytest.fixture
def read(tmp_path):
    def read(kind, content):
        file = tmp_path / "list.txt"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return getattr(Vocabulary().with_files(**{kind: file}), kind)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "wind turbine\ncafé society\nC#\n",
        "\ufeff# comment\r\nwind turbine\r\n\r\ncafé society\r\nC#",
        "wind turbine\rcafé society\rC#\r",
        "  wind \u00a0turbine \t\n#old, older\ncafé society  # since May\nC#\nC#\n",
        'sep=;\n"wind turbine";;\n;;\n“café society”\nC#,\n',
        "- wind turbine\n* café society\n• C#\n",
    ],
)
def test_phrases_as_people_save_them(read, content):
    assert read("block", content) == read("keep", content) == PHRASES


@pytest.mark.parametrize(
    "content",
    [
        "truck, lorry, heavy goods vehicle\ncar, motor car\n",
        "car;motor car;\r\n;;\r\ntruck;lorry;heavy goods vehicle\r\n",
        "truck\tlorry\theavy goods vehicle\ncar\t\tmotor car\n",
        '"truck","lorry", "heavy goods vehicle"\n"car","motor car",""\n',
        "lorry, heavy goods vehicle => truck\nmotor car => car\n",
        "truck, lorry\ncar | motor car\ntruck, heavy goods vehicle\n",
    ],
)
def test_groups_as_people_save_them(read, content):
    assert read("synonyms", content) == GROUPS


def test_quotes_protect_a_comma(read):
    assert read("keep", '"Washington, D.C."\n') == ("Washington, D.C.",)


@pytest.mark.parametrize(
    ("kind", "content", "complaint"),
    [
        ("block", "wind\nWashington, D.C.\n", r"list.txt:2: .* one phrase or several"),
        ("synonyms", "truck\nlorry\n", r"list.txt:1: 'truck' has no synonym"),
        ("keep", "café".encode("cp1252"), "UTF-8"),
        ("keep", "wind".encode("utf-16-le"), "UTF-8"),
        ("synonyms", "bank, shore\nlender, Bank\n", "'Bank' is among the synonyms of both 'bank' and 'lender'"),
        ("keep", '"wind\nturbine"\n', "list.txt:1: a double quote is not closed"),
        ("keep", "word " * 100, "up to 300 characters"),
    ],
)
def test_doubtful_files_are_refused_with_the_cause(read, kind, content, complaint):
    with pytest.raises((SourceError, UsageError), match=complaint):
        read(kind, content)


@pytest.mark.parametrize(
    "lists", [{"block": "wind"}, {"keep": [3]}, {"synonyms": ["truck", "lorry"]}, {"synonyms": {"truck": "lorry"}}]
)
def test_lists_of_the_wrong_shape_are_refused(lists):
    with pytest.raises(UsageError):
        Vocabulary(**lists)


def test_a_vocabulary_is_the_same_in_any_order_and_after_storage():
    settings = Settings(vocabulary=Vocabulary(["b", "a", "a"], {"c"}, [["x", "z", "y"], ["v", "w"]]))
    assert settings.vocabulary == Vocabulary(("a", "b"), ("c",), (("v", "w"), ("x", "y", "z")))
    assert Settings.from_json(settings.to_json()) == settings


def test_the_command_line_takes_the_three_files(kephex, tmp_path):
    files = {"text": "The lorry has a gearbox. We like the lorry and its gearbox.", "block": "gearboxes"}
    for name, content in (files | {"keep": "we like", "synonyms": "truck, lorry"}).items():
        (tmp_path / f"{name}.txt").write_text(content)
    options = [part for name in ("block", "keep", "synonyms") for part in (f"--{name}", tmp_path / f"{name}.txt")]
    [result] = kephex("extract", tmp_path / "text.txt", *options, "--json").json
    assert {own["phrase"] for own in result["keyphrases"]} == {"truck", "we like"}
    missing = kephex("extract", tmp_path / "text.txt", "--keep", tmp_path / "absent.txt")
    assert (missing.status, "Cannot read" in missing.err) == (1, True)
