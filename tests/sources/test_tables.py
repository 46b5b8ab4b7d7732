import datetime
import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kephex_es.errors import SourceError

CLEAN = 'id,title,text\n007,Café,"Pumps, ""heat""\nand more"\n2,,Wind farms\n'
RECORDS = [
    {"id": "007", "title": "Café", "text": 'Pumps, "heat"\nand more'},
    {"id": "2", "title": "", "text": "Wind farms"},
]


def separated(separator):
    return CLEAN.replace(", ", "\0").replace(",", separator).replace("\0", ", ")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "no-suffix"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        *map(separated, [";", "\t", "|", ", "]),
        separated("\t").encode("utf-16"),
        f"```csv\n{CLEAN}```\n",
        "sep=;\n" + separated(";"),
        "Summary,,\nExported by Ann, today\nDescription,All notes\n\n" + CLEAN,
        CLEAN.replace("\n2", "\n,,\n\n2") + ",,\n",
        CLEAN.replace("\n2", "\n\ufeffid,title,text\n2"),
        CLEAN.replace("text\n", "text,,\n").replace("farms", "farms,,"),
        CLEAN.replace('""heat""', '\\"heat\\"'),
        "," + CLEAN.replace("\n007", "\n,007").replace("\n2", "\n,2"),
    ],
    ids=lambda content: "",
)
def test_as_spreadsheets_save_them(load, name, content):
    result = load(name, content)
    assert (result.fields, result.rejects) == (RECORDS, [])


def test_rows_of_units_and_totals_are_skipped_and_named(load):
    result = load("a.csv", "id,text,price\n,,(EUR)\n1,Total,2\n2,,3\nTotal,,5\n")
    assert (result.ids, result.rejects) == (["1", "2"], [])
    assert "a.csv:2, a row of units" in result.said
    assert "a.csv:5, a row of totals" in result.said


def test_a_table_saved_as_txt_is_a_table(load):
    assert load("a.txt", separated("\t")).fields == RECORDS


def test_origins_are_lines_of_the_file(load):
    assert [document.origin for document in load("a.csv", "\n" + CLEAN).documents] == ["a.csv:3", "a.csv:5"]


def test_a_large_cell_is_whole(load):
    cell = 'line, "one"\n' * 25_000
    quoted = cell.replace('"', '""')
    assert load("a.csv", f'id,text\n1,"{quoted}"\n').only.text == cell


def test_a_single_column_keeps_its_commas(load):
    assert load("a.csv", 'Text\nOne, two; three\n"Four, five"\n').texts == ["One, two; three", "Four, five"]


def test_unquoted_tsv_keeps_its_quotes_and_its_rows(load):
    texts = ['"Hello" she said', '"Never closed', 'A pipe of 12"', 'He said "hi"']
    assert load("a.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))).texts == texts


@pytest.mark.parametrize("bad", ['2,"never closed', "2,one, two", "2", b"2,caf\xe9"])
@pytest.mark.parametrize("last", [b"3,three", b'3,"three"'])
def test_a_bad_row_is_reported_and_its_neighbours_load(load, bad, last):
    result = load("a.csv", b"\n".join([b"id,text", b"1,one", bad if isinstance(bad, bytes) else bad.encode(), last]))
    assert result.texts == ["one", "three"]
    assert [reject.origin for reject in result.rejects] == ["a.csv:3"]


def test_a_short_row_needs_its_id_and_text(load):
    result = load("a.csv", "text,id,note\none,1\nthe rest of an unquoted cell\n")
    assert result.fields == [{"text": "one", "id": "1", "note": ""}]
    assert [reject.origin for reject in result.rejects] == ["a.csv:3"]


def test_a_header_in_another_encoding_names_the_option(load):
    with pytest.raises(SourceError, match=r"a\.csv.*--encoding"):
        load("a.csv", "catégorie,text\narticle,y\n".encode("cp1252"))


def test_a_header_stands_even_if_no_row_under_it_can_be_read(load):
    (reject,) = load("a.csv", "text,kind\ncafé,y\n".encode("cp1252")).records
    assert "--encoding" in reject.reason


def test_data_is_not_mistaken_for_the_header(load):
    with pytest.raises(SourceError, match=r"'nr', 'kind', 'prose'.*--text-field"):
        load("a.csv", "nr,kind,prose\n1,article,Heat pumps\n2,review,Wind\n")


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("row", ["The pool was dirty.,review,ID", "Great,review,ID", "3,article,title", "A,body,name"])
@pytest.mark.parametrize("position", [1, 3])
def test_a_row_of_data_with_usual_names_does_not_displace_the_header(load, name, row, position):
    lines = ["text,type,country", "Wind turbines.,news,US", "Heat pumps.,news,DE", "Solar panels.,news,FR"]
    lines.insert(position, row)
    rows = [line.split(",") for line in lines]
    result = load(name, workbook(one=rows) if name.endswith("xlsx") else "\n".join(lines))
    assert (result.texts, result.rejects) == ([cells[0] for cells in rows[1:]], [])


@pytest.mark.parametrize("row", ["The pool was dirty.,review,ID", "Good,review,ID", "comment,memo,62"])
def test_nor_does_it_stand_in_for_a_header_with_no_usual_name(load, row):
    with pytest.raises(SourceError, match=r"'prose', 'kind', 'country'.*--text-field"):
        load("a.csv", f"prose,kind,country\nWind farms are growing.,news,US\n{row}\nThe sun is out.,news,FR\n")


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "above",
    [
        "Exported,by Ann,today,at noon",
        "Content,,,",
        ",Content,,People",
        "Description,Export of all tickets,,",
        "Description,Customer feedback,,Exported,2026-01-01",
        "Title,Survey 2026\nDescription,All the answers we had",
        "Customer survey,,,,Exported 2026-01-01",
    ],
)
@pytest.mark.parametrize("header", ["ticket,body,status,owner", "ID,Comment,2025,How likely are you to recommend us?"])
def test_notes_of_any_width_may_stand_above_the_header_and_are_mentioned(load, name, above, header):
    content = f"{above}\n{header}\n1,Heat pumps are quiet.,7,8\n2,Solar panels need sun.,9,9"
    rows = [line.split(",") for line in content.splitlines()]
    result = load(name, workbook(one=rows) if name.endswith("xlsx") else content)
    assert (result.texts, result.rejects) == (["Heat pumps are quiet.", "Solar panels need sun."], [])
    assert f":{len(rows) - 2} for the header" in result.said


@pytest.mark.parametrize("header", ["id,title,text,tags", "id,kind,text,tags"])
def test_short_texts_may_stand_under_a_note_as_wide_as_the_header(load, header):
    assert load("a.csv", f"Exported by,Ann,on,2024-01-01\n{header}\n1,A,Good,x\n2,B,Poor,y").texts == ["Good", "Poor"]


@pytest.mark.parametrize(
    "content",
    [
        ",section,text\np1,Abstract,{0}\np2,Materials and methods,{0}\np3,Results and discussion,{0}",
        "text\nGreat\nBad\nReview\n{0}\n{0}",
        "text,user\nGreat,a\nBad,b\nReview,c\n{0},d\n{0},e",
    ],
)
def test_a_usual_name_above_prose_does_not_displace_the_header(load, content):
    assert len(load("a.csv", content.format("Heat pumps are quiet.")).texts) == content.count("\n")


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("second", ["Wind farms are growing.", "Poor"])
def test_a_first_row_with_usual_names_is_data(load, name, second):
    rows = [["prose", "kind", "country"], ["Good", "review", "ID"], [second, "news", "US"]]
    content = workbook(one=rows) if name.endswith("xlsx") else "\n".join(map(",".join, rows))
    with pytest.raises(SourceError, match=r"are 'prose', 'kind', 'country'.*--text-field.*:2 \('Good'"):
        load(name, content)
    result = load(name, content, text_fields=("prose",))
    assert (result.texts, result.rejects) == (["Good", second], [])


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (",Content,,People\nid,title,text,author\na,A,Good,Ann\nb,B,Poor,Bo", ["Good", "Poor"]),
        (",Content,People\nid,text,author\n1,Good,Ann\n2,Poor,Bo", ["Good", "Poor"]),
        ("Exported by,Ann,on,2024-01-01\nid,kind,text,tags\na,A,Good,x\nb,B,Poor,y", ["Good", "Poor"]),
        ("Title,Survey\nAuthor,Ann\nticket,body\n1,Pumps are quiet.", ["Pumps are quiet."]),
        ("Description,All the answers\nticket,body\n1,Pumps are quiet.\n2,Poor", ["Pumps are quiet.", "Poor"]),
        ("Report,Feedback\nExported,2024-05-01\nreview,mood\nPumps are quiet.,pos", ["Pumps are quiet."]),
        ("Source,Tickets\n,text\n0,Pumps are quiet.\n1,Poor", ["Pumps are quiet.", "Poor"]),
        ("Summary\n,text\na1,Pumps are quiet.\na2,Poor", ["Pumps are quiet.", "Poor"]),
        ("Description,All that came in\n,,text,label\nUK,a1,Pumps are quiet.,pos", ["Pumps are quiet."]),
        ("# From the desk, by Ann, in May\nName,,Comment\nAnn,a,Pumps are quiet.", ["Pumps are quiet."]),
        ("Title,Survey\nDescription,All that came in\nreview,mood\nPumps are quiet.,pos", ["Pumps are quiet."]),
        ("Title,Survey\nDescription,All that came in\nkind,message\nham,Pumps are quiet.", ["Pumps are quiet."]),
        ("Description,All that came in\nAuthor,Ann\nreview,mood\nPumps are quiet.,pos", ["Pumps are quiet."]),
        ("Description,All that came in\nComment\nPumps are quiet.\nPoor", ["Pumps are quiet.", "Poor"]),
        ("Report,Customer feedback\nExported by,Ann Lee\ntext\nPumps are quiet.", ["Pumps are quiet."]),
        ("Summary\nComment\nPumps are quiet, mostly.", ["Pumps are quiet, mostly."]),
        ("Description,Unit of measure\nPump,each\nA quiet heat pump,each", ["Pump", "A quiet heat pump"]),
        ("Summary,Why do you say so?\nGood,ok\nPoor,It was too loud.", ["Good", "Poor"]),
        ("Description,Price in US dollars\nRed wool scarf,TBD\nMug,4\nLamp,19", ["Red wool scarf", "Mug", "Lamp"]),
        ("Summary,Custom field (Story Points)\nLogin fails,None\nSlow,3", ["Login fails", "Slow"]),
        ("Name,Comment,,\n,Too loud,,call back\nBob,Good,,\nAl,Poor,,2024-03-01", ["Too loud", "Good", "Poor"]),
        ("Message\nMessage\nPumps are quiet.\nPanels need sun.", ["Pumps are quiet.", "Panels need sun."]),
        ("Summary\nGood\nPumps are quiet.", ["Good", "Pumps are quiet."]),
        ("Comment\nGood,thanks\nPoor,sorry\nPumps are quiet.", ["Good,thanks", "Poor,sorry", "Pumps are quiet."]),
        ("Comment,\nGood,Ann\nPoor,Ann", ["Good", "Poor"]),
        ("text\nReview\nPumps are quiet.", ["Review", "Pumps are quiet."]),
        ("id,text,score\n,Good,n/a\n1,Poor,2", ["Good", "Poor"]),
        ("text,why\nGood,Review\nPoor,It was too loud.", ["Good", "Poor"]),
        ("text,,label\nPumps are quiet.,a,b\nGood,c,d", ["Pumps are quiet.", "Good"]),
    ],
)
def test_the_header_is_told_from_what_is_above_and_below_it(load, content, texts):
    result = load("a.csv", content)
    assert (result.texts, result.rejects) == (texts, [])


@pytest.mark.parametrize("note", ["Exported by,Ann,on,2024-01-01", "Report,Q1", "Content,,,", ",Content,,People"])
def test_a_header_with_no_usual_name_is_listed_and_not_the_note_above_it(load, note):
    content = f"{note}\nnr,prose,kind,tags\n1,Pumps are quiet.,a,x\n2,Panels need sun.,b,y"
    with pytest.raises(SourceError, match="fields are 'nr', 'prose', 'kind', 'tags'"):
        load("a.csv", content)
    assert load("a.csv", content, text_fields=("prose",)).texts == ["Pumps are quiet.", "Panels need sun."]


@pytest.mark.parametrize("rows", ["nr,kind,prose\n1,a,Good\n2,b,Poor", "id,kind,text\nx,a,Good\ny,b,Poor"])
def test_where_a_note_looks_like_a_header_the_error_names_both(load, rows):
    with pytest.raises(SourceError, match=r"'Exported', 'by Ann', 'today'.*a\.csv:2 \('\w+', 'kind'"):
        load("a.csv", f"Exported,by Ann,today\n{rows}")


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    ("above", "header", "row"),
    [
        ("Review", "Comment", "{}"),
        ("Content", "user,opinion", "Ann,{}"),
        ("Summary", "user,opinion", "Ann,{}"),
        ("Summary\nExported 2024-01-02", "user,opinion", "Ann,{}"),
        ("Content\nAll that came in\nBy Ann", "day,user,opinion", "2024-01-01,Ann,{}"),
        ("Description,All that came in", "user,opinion", "Ann,{}"),
        ("Title,Survey\nDescription,All that came in", "user,opinion", "Ann,{}"),
    ],
)
def test_a_note_with_a_usual_name_is_not_silently_the_header_of_a_narrow_table(load, name, above, header, row):
    texts = ["Pumps are quiet.", "Panels need sun."]
    content = "\n".join([above, header, *map(row.format, texts)])
    if name.endswith("xlsx"):
        content = workbook(one=[line.split(",") for line in content.splitlines()])
    field = header.split(",")[-1]
    with pytest.raises(SourceError, match=f"(?=.*'{field}').*--text-field"):
        load(name, content)
    result = load(name, content, text_fields=(field,))
    assert (result.texts, result.rejects) == (texts, [])


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "top",
    [
        "Nr,At,Rate us,,Comment\n,,Speed,Price,Open",
        "Nr,At,Speed,Price,Comment\n,,,,Open-Ended Response",
        "Nr,At,Speed,Price,Comment\n,,Response,Response,Other (please specify)",
    ],
)
def test_the_second_header_row_of_a_survey_is_skipped_and_named(load, name, top):
    content = f"{top}\n1,9:00,4,5,Quiet\n2,9:30,1,2,Loud"
    rows = [line.split(",") for line in content.splitlines()]
    result = load(name, workbook(one=rows) if name.endswith("xlsx") else content)
    assert (result.texts, result.rejects) == (["Quiet", "Loud"], [])
    assert ":2, a row of subheadings" in result.said


def test_a_column_of_counts_may_have_a_hash_in_its_name(load):
    with pytest.raises(SourceError, match="'# Likes', 'Author', 'Notes'"):
        load("a.csv", "# Likes,Author,Notes\n1,Ann,Pumps are quiet.\n2,Bo,Panels need sun.")


def test_a_named_text_field_settles_which_row_is_the_header(load):
    content = "# Exported by Ann, May 2024\n# Do not edit, thanks\nreview,mood\nPumps are quiet.,pos\nPoor,neg"
    assert load("a.csv", content, text_fields=("review",)).texts == ["Pumps are quiet.", "Poor"]


def test_joined_exports_may_order_their_columns_differently(load):
    result = load(
        "a.csv", "id,title,text\n1,Pumps,Heat pumps are quiet.\nid,text,title\n2,Panels need the sun.,Solar\n"
    )
    assert [(each.title, each.text) for each in result.documents] == [
        ("Pumps", "Heat pumps are quiet."),
        ("Solar", "Panels need the sun."),
    ]


def test_a_row_of_data_that_sticks_out_is_no_header(load):
    with pytest.raises(SourceError, match="'when', 'type'"):
        load("a.csv", "when,type\nMon,edit\nTue,comment,late\nWed,edit\n")


def test_a_title_may_stand_above_a_single_column_but_a_footer_is_no_header(load):
    assert load("a.csv", "Feedback\n\ncomment\nHeat pumps are quiet.\n").texts == ["Heat pumps are quiet."]
    assert load("a.csv", "text,stars\nGood,5\nSummary\nOne answer in all\n").texts[0] == "Good"


def test_a_blank_cell_gives_way_to_the_next_usual_field(load):
    assert load("a.csv", "id,text,description\n1, ,Wind\n2,Sun,Rays\n").texts == ["Wind", "Sun"]


def test_columns_with_no_name_or_the_same_name_are_kept(load):
    fields = load("a.csv", ",text,tag,tag\n0,x,a,b\n").only.fields
    assert fields == {"column 1": "0", "text": "x", "tag": "a", "tag (column 4)": "b"}


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "secret" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.xlsx", "no-suffix"])
def test_a_workbook_gives_every_visible_sheet_with_text(load, name):
    day = datetime.date(2021, 4, 5)
    content = workbook(
        cover=[["Made by", "Ann"]],
        first=[[], [None, "Notes"], [None, "ID", "Text", "Day", "Price"], [None, 7, "Pumps", day, 1.5]],
        second=[["id", "text"], ["007", "Wind"]],
        secret=[["id", "text"], [9, "Salaries"]],
    )
    result = load(name, content)
    assert result.fields == [
        {"ID": 7, "Text": "Pumps", "Day": "2021-04-05", "Price": 1.5},
        {"id": "007", "text": "Wind"},
    ]
    assert (result.ids, result.documents[0].origin) == (["7", "007"], f"{name}[first]:4")
    assert f"{name}[cover]" in result.said
    assert f"{name}[secret]" in result.said


def test_a_workbook_without_text_lists_its_columns(load):
    with pytest.raises(SourceError, match="'nr', 'prose'"):
        load("a.xlsx", workbook(only=[["nr", "prose"], [1, "Pumps"]]))


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.zip", "a.tar"])
def test_a_damaged_file_is_named(load, name):
    with pytest.raises(SourceError, match=f"{name}.*damaged"):
        load(name, workbook(only=[["text"]])[:300])


def test_parquet_types_become_json(load):
    columns = {
        "id": [0],
        "text": [b"Pumps"],
        "at": pa.array([1_617_580_800_000_000_001], pa.timestamp("ns", "UTC")),
        "price": pa.array([3], pa.decimal128(5, 2)),
        "score": [float("nan")],
        "counts": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
        "edits": pa.array([[{"at": 1}]], pa.list_(pa.struct([("at", pa.timestamp("ns"))]))),
    }
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    assert load("a.parquet", file.getvalue()).only.fields == {
        "id": 0,
        "text": "Pumps",
        "at": "2021-04-05T00:00:00+00:00",
        "price": 3.0,
        "score": None,
        "counts": {"a": 1},
        "edits": [{"at": "1970-01-01T00:00:00"}],
    }
