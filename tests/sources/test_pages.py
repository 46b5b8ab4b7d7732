"""Formats whose file is one document."""

import io
import sys

import docx
import pypdf
import pytest
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from kephex_es.errors import SourceError

ARTICLE = """<h1>Heat pumps</h1><p>Heat <b>pu</b>mps are
  efficient &amp; <a href=x>quiet</a>.<br>Mostly.</p><ul><li>air<li>ground</ul><table><tr><td>cost<td>low</table>
<pre><code>pump.start()</code></pre><script>track()</script><p hidden>Hidden</p>"""
MENU = "<a href=a>Home</a> <a href=b>Shop</a> <a href=c>Jobs</a>"


@pytest.mark.parametrize(
    "body",
    [
        ARTICLE,
        f"<header><h1>Acme</h1></header><nav>{MENU}</nav>{ARTICLE}<aside>Offers</aside><footer>Legal</footer>",
        f"<div>Welcome</div><main>{ARTICLE}<div class='share-buttons'>Share</div></main>",
        f"<p>Welcome</p><article>{ARTICLE}</article>",
        f"<div id=cookie-banner>Accept</div><div>{MENU}</div><form><div class='page sidebar'>{ARTICLE}</div></form>",
    ],
    ids=["bare", "landmarks", "main", "article", "classes"],
)
def test_html_gives_its_main_content(load, body):
    document = load("a.html", f"<title>Heat pumps | Acme</title><meta name=author content=Ann><body>{body}").only
    assert (document.title, document.fields["author"]) == ("Heat pumps", "Ann")
    assert document.text == "Heat pumps are efficient & quiet.\nMostly.\n\nair\n\nground\n\ncost\n\nlow"


def test_a_page_of_several_articles_keeps_them_all(load):
    assert load("a.html", "<article>One</article><article>Two</article>").only.text == "One\n\nTwo"


def test_html_is_read_in_the_encoding_that_it_declares(load):
    page = "<p>“Café”</p>".encode("cp1252")
    assert load("a.html", b"<meta charset=ISO-8859-1>" + page).only.text == "“Café”"
    assert "--encoding" in load("a.html", page).rejects[0].reason


def test_markdown_loses_its_markup_and_keeps_its_front_matter(load):
    document = load(
        "a.md",
        "---\ntags: [energy, no]\ncode: 007\n---\n# Heat *pumps*\n\nSee [the guide](http://example.org) to `heat`.\n\n"
        "```\npump.start()\n```\n\n- air\n- ground\n",
    ).only
    assert (document.title, document.text) == ("Heat pumps", "See the guide to heat.\n\nair\n\nground")
    assert (document.fields["tags"], document.fields["code"]) == (["energy", "no"], "007")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("It returns Promise<Object> soon.", "It returns Promise<Object> soon."),
        ("Use <select>, <template> or <textarea>.", "Use <select>, <template> or <textarea>."),
        ('See <iframe src="x" /><Button/>this.', "See this."),
        ('Watch <iframe src="x">this.', "Watch this."),
        ("Press <button>OK</button>it.", "Press it."),
        ('Strip it.\n\n<script>\ns.replace(/<!--/g, "")\n</script>', "Strip it."),
        ('Put <script> last.\n\nSo:\n\n<script src="a.js"></script>', "Put <script> last.\n\nSo:"),
    ],
)
def test_a_tag_that_markdown_never_closes_does_not_take_the_rest(load, written, read):
    assert load("a.md", f"{written}\n\nHeat pumps.").only.text == f"{read}\n\nHeat pumps."


@pytest.mark.parametrize(
    "page",
    [
        '<script src="a.js"/><p>Heat pumps.</p>',
        '<div><button type="button">Menu</div><p>Heat pumps.</p>',
        '<iframe src="x"><p>Heat pumps.</p>',
        '<object data="x"><p>Heat pumps.</p>',
        "<select><option>Menu</option><p>Heat pumps.</p>",
        "<select><option>A<option>B<p>Heat pumps.</p>",
        "<button>Go<div>Heat pumps.</div><button>Stop</button>",
        "<button><p>Accept cookies</p></button><p>Heat pumps.</p>",
        '<noscript class="x"><p>Heat pumps.</p>',
        '<iframe src="x"><p>Heat pumps.</p><iframe src="y">No frames</iframe>',
        '<!-- <textarea name="notes" --><p>Heat pumps.</p>',
        '<button>Menu<p>Heat pumps.</p><button :disabled="page <= 1">Back</button>',
        '<div><svg><title>Icon</title><path d="M0"/></div><p>Heat pumps.</p>',
        "<title>The <title> tag</title><p>Heat pumps.</p>",
        "<!-- <button>Old --><p>Heat pumps.</p>",
        '<style><!--\np {margin: 0}</style><iframe src="x"/><p>Heat pumps.</p>',
        "<svg><svg></svg><text>Logo</text></svg><p>Heat pumps.</p>",
        '<script>write("<script>")</script><p>Heat pumps.</p>',
        "<p>Heat pumps.</p><script>window.data = {",
    ],
)
def test_a_page_with_unclosed_tags_gives_its_prose_alone(load, page):
    assert load("a.html", page).only.text == "Heat pumps."


def test_a_footnote_mark_is_not_joined_to_its_word(load):
    assert load("a.md", "Heat pumps[^1] work.\n\n[^1]: Mostly.").only.text == "Heat pumps work.\n\nMostly."


def test_prose_between_rules_is_not_front_matter(load):
    assert load("a.md", "---\nJust prose.\n\n---\nMore.").only.text == "Just prose.\n\nMore."


@pytest.mark.parametrize("yaml", ["a: " + "[" * 40_000 + "]" * 40_000, "a: &a [x]\nb: [*a, *a]"], ids=["deep", "alias"])
def test_front_matter_that_could_explode_stays_text(load, yaml):
    document = load("a.md", f"---\n{yaml}\n---\nPumps").only
    assert "a" not in document.fields
    assert document.text.endswith("Pumps")


def test_front_matter_that_uses_our_names_is_kept_beside_them(load):
    stated = {"text": "a", "format": "video", "path": "/blog/heat", "folder": "b", "filename": "c"}
    content = "---\n" + "".join(f"{name}: {value}\n" for name, value in stated.items()) + "---\nPumps"
    document = load("a.md", content, id_field="path").only
    assert {name: document.fields[f"{name}_"] for name in stated} == stated
    assert (document.id, document.text, document.fields["filename"]) == ("/blog/heat", "Pumps", "a.md")


def test_front_matter_can_give_the_id(load):
    assert load("a.md", '+++\nslug = "pumps"\n+++\nText', id_field="slug").only.id == "pumps"


@pytest.mark.parametrize(
    ("text", "title"),
    [("Heat pumps\n\nThey work.", "Heat pumps"), ("Dear Ann,\n\nHello.", ""), ("Heat pumps\nwork.", ""), ("", "")],
)
def test_a_text_file_is_whole_and_titled_by_its_heading(load, tmp_path, text, title):
    assert load("a.txt", "\ufeff" + text.replace("\n", "\r\n")).only.fields == {
        "title": title,
        "text": text,
        "format": "text",
        "path": str(tmp_path / "a.txt"),
        "folder": str(tmp_path),
        "filename": "a.txt",
    }


def pdf(*pages, password=None, title="Pumps"):
    """A page is a list of lines, each a text or a text and its size."""

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    writer, file = pypdf.PdfWriter(), io.BytesIO()
    font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), StreamObject()
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        sized = ((line, 12) if isinstance(line, str) else line for line in lines)
        shown = " ".join(f"/F {size} Tf {size + 2} TL T* ({line}) Tj" for line, size in sized)
        content.set_data(f"BT 50 700 Td {shown} ET".encode())
        page.replace_contents(content)
    writer.add_metadata({"/Title": title, "/CreationDate": "D:20210405120000Z"})
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.pdf", "no-suffix"])
def test_a_pdf_gives_every_page(load, name):
    document = load(name, pdf(["Solar irri-", "gation pumps"], ["Second page"])).only
    assert (document.title, document.text) == ("Pumps", "Solar irri-\ngation pumps\n\nSecond page")
    assert (document.fields["pages"], document.fields["date"]) == (2, "2021-04-05")


BODY = "Farmers lift water from deep wells with the power of the midday sun."


@pytest.mark.parametrize(
    ("stated", "lines", "title", "text"),
    [
        ("", [("2021: solar irrigation", 20), ("pumps in 3D?", 20), BODY], "2021: solar irrigation pumps in 3D?", BODY),
        ("draft.docx", [("Notes", 16), ("Solar pumps", 24), BODY], "Solar pumps", f"Notes {BODY}"),
        ("", [BODY, ("Solar pumps", 20)], "Solar pumps", BODY),
        ("Pumps", [("Solar pumps", 20), BODY], "Pumps", f"Solar pumps {BODY}"),
        ("", ["Solar pumps", BODY], "", f"Solar pumps {BODY}"),
        ("", [("A", 40), BODY], "", f"A {BODY}"),
        ("", ["2021"], "", "2021"),
    ],
)
def test_a_pdf_that_states_no_title_takes_its_largest_print(load, stated, lines, title, text):
    document = load("a.pdf", pdf(lines, title=stated)).only
    assert (document.title, " ".join(document.text.split())) == (title, text)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf([]), "OCR"),
        ("a.pdf", pdf(["Secret"], password="x"), "password"),
        ("a.pdf", b"%PDF-1.7 and no more", "damaged"),
        ("a.docx", b"PK\x03\x04 and no more", "damaged"),
        ("a.txt", b"caf\xe9", "--encoding"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_document_is_reported_and_its_neighbours_load(save, reading, name, content, reason):
    result = reading([save(name, content), save("b.txt", "Fine")])
    assert (result.texts, [reject.origin for reject in result.rejects]) == (["Fine"], [name])
    assert reason in result.rejects[0].reason


@pytest.mark.parametrize("name", ["a.docx", "no-suffix"])
def test_a_word_document_reads_as_with_its_changes_accepted(load, name):
    word, file = docx.Document(), io.BytesIO()
    word.add_heading("Heat pumps", 0)
    paragraph = word.add_paragraph("They are ")
    for tag, text in (("del", "loud"), ("ins", "quiet")):
        change = docx.oxml.OxmlElement(f"w:{tag}")
        change.append(paragraph.add_run(text).element)
        paragraph._element.append(change)
    word.add_table(1, 1).cell(0, 0).text = "In a table"
    word.add_paragraph("The end")
    word.save(file)
    document = load(name, file.getvalue()).only
    assert (document.title, document.text) == ("Heat pumps", "They are quiet\n\nIn a table\n\nThe end")


def test_a_missing_extra_names_its_install_command(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert "pip install 'kephex-es[pdf]'" in load("a.pdf", b"%PDF-").rejects[0].reason
    with pytest.raises(SourceError, match=r"pip install 'kephex-es\[xlsx\]'"):
        load("a.xlsx", b"PK")
