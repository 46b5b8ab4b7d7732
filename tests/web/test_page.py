"""The page, in headless Chromium."""

import os
import re
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support.explorer import chromium, find_chromium
from support.proxy import refuse

PHONE = {"width": 360, "height": 740}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # while Playwright runs, no other test could start an event loop
def context():
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("Install Chromium, or name it in KEPHEX_TEST_CHROMIUM")
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 1400, "height": 900})


@pytest.fixture
def page(context):
    """A tab that must see no script error, no breach of policy and no other host."""
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Failed to load resource" in message.text or faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def settled(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page


def visit(page, site, /, **state):
    page.goto(f"{site}?{urlencode(state, doseq=True)}")
    return settled(page)


def texts(page, selector):
    return settled(page).locator(selector).all_text_contents()


def assert_lists(page, found):
    expect(page.locator("#total")).to_have_text(re.compile(f"^{found.total} document"))
    expect(page.locator(".hits h3")).to_have_text([hit.title or Path(hit.id).name for hit in found.hits])


def test_search_drill_down_read_follow_and_go_back(page, site, news):
    visit(page, site).get_by_role("combobox", name="Search").fill("wind")
    page.keyboard.press("Enter")
    assert_lists(page, news.search("wind"))
    assert {text.lower() for text in texts(page, ".hits mark")} <= {"wind", "winds"}
    assert page.locator(".hits mark").count() > 5

    page.locator("#facets").get_by_role("link", name="power grid").click()
    narrowed = news.search("wind", phrases=["power grid"])
    assert_lists(page, narrowed)
    assert texts(page, ".chip") == ["“wind”", "power grid"]

    first = narrowed.hits[0]
    page.locator(".hits h3 a").first.click()
    expect(page.locator("#article h1")).to_have_text(first.title)
    assert texts(page, "#article .text") == [news.show(first.id).text]
    relatives = news.related(first.id, size=8)
    assert texts(page, "#related h3") == [relative.title for relative in relatives]
    assert texts(page, "#related .tag") == [phrase for relative in relatives for phrase in relative.shared[:4]]

    page.locator("#related h3 a").first.click()
    expect(page.locator("#article h1")).to_have_text(relatives[0].title)
    page.go_back()
    expect(page.locator("#article h1")).to_have_text(first.title)
    page.go_back()
    expect(page.locator("#results")).to_be_visible()
    page.reload()
    assert_lists(page, narrowed)
    expect(page.locator("#words")).to_have_value("wind")
    page.get_by_role("link", name="Remove “wind”").click()
    assert_lists(page, news.search(phrases=["power grid"]))


def test_markup_stays_text_and_marks_follow_emoji(page, site, records):
    awkward = records[-2]
    visit(page, site, q="zeppelin", where=f"section={awkward['section']}")
    assert sorted(texts(page, ".hits h3")) == [awkward["title"], "untitled.txt"]
    assert texts(page, ".values .name") == [awkward["section"]]
    page.locator(".hits").get_by_role("link", name=awkward["title"]).click()
    assert texts(page, "#article h1") == [awkward["title"]]
    assert texts(page, "#article .text") == [awkward["text"]]
    assert texts(page, ".text mark[data-phrase^='zeppelin hangar' i]") == ["zeppelin hangar", "zeppelin hangars"]
    assert page.locator("main :is(img, b, script), dd a").count() == 0
    assert page.evaluate("window.broken") is None


def test_the_keyboard_is_enough(page, site, news):
    visit(page, site).keyboard.press("/")
    page.keyboard.type("cor")
    suggested = [facet.phrase for facet in news.suggest("cor", size=8)]
    assert texts(page, "#suggestions .name") == suggested
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert texts(page, ".chip") == [suggested[1]]

    page.locator("#map a[tabindex='0']").focus()
    page.keyboard.press("ArrowLeft")
    phrase = page.locator("#map a:focus text").text_content()
    page.keyboard.press("Enter")
    assert_lists(page, news.search(phrases=[suggested[1], phrase]))
    expect(page.locator("#total")).to_be_focused()


def test_fields_narrow_and_their_values_are_alternatives(page, site, news):
    visit(page, site)
    for section in ("Energy", "Health"):
        settled(page).locator(".values").get_by_role("link", name=section).click()
    assert_lists(page, news.search(where={"section": ["Energy", "Health"]}))
    page.get_by_role("link", name="Next").click()
    assert_lists(page, news.search(where={"section": ["Energy", "Health"]}, offset=10))
    page.get_by_text("Filter on any field").click()
    page.get_by_label("Field", exact=True).select_option("views")
    page.get_by_label("Comparison").select_option(">=")
    page.get_by_label("Value").fill("60")
    page.keyboard.press("Enter")
    where = ["section=Energy", "section=Health", "views>=60"]
    assert_lists(page, news.search(where=where))
    page.get_by_role("link", name="Distinctive").click()
    distinctive = news.facets(where=where, distinctive=True, size=40).facets
    settled(page).get_by_role("button", name="Show more").first.click()
    assert texts(page, "#facets > .counts .name") == [facet.phrase for facet in distinctive]


def test_the_timeline_takes_a_drag_and_a_click(page, site, news):
    periods, bars = news.facets(timeline="date").timeline.periods, visit(page, site).locator(".bars a")
    bars.nth(9).drag_to(bars.nth(2))
    where = [f"date>={periods[2].start}", f"date<{periods[9].end}"]
    assert_lists(page, news.search(where=where))
    assert len(texts(page, ".chip")) == 1
    first = news.facets(where=where, timeline="date").timeline.periods[0]
    bars.first.click()
    assert_lists(page, news.search(where=[f"date>={first.start}", f"date<{first.end}"]))


def test_a_phone_shows_everything_without_sideways_scrolling_or_colliding_labels(page, site, records):
    page.set_viewport_size(PHONE)
    visit(page, site).get_by_role("link", name="Map").click()
    expect(page.locator("#map text").first).to_be_visible()
    boxes = page.eval_on_selector_all("#map text", "all => all.map(each => each.getBoundingClientRect().toJSON())")
    assert sum(box["width"] for box in boxes) > 5 * PHONE["width"]  # how many labels fit depends on the font
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    for state in ({"q": "zeppelin", "where": f"section={records[-1]['section']}"}, {"id": records[-1]["id"]}):
        assert visit(page, site, **state).evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_pasted_text_gets_keyphrases_and_neighbours(page, site, news):
    text = "🌊 Warm seas cause coral bleaching. Coral reefs recover slowly from coral bleaching."
    nearest = [relative.title for relative in news.related_to_text(text)]
    visit(page, site).get_by_role("link", name="Try a text").click()
    page.get_by_label("Try a text").fill(text)
    page.get_by_role("button", name="Find keyphrases").click()
    assert texts(page, "#analysis .tag") == [keyphrase.phrase for keyphrase in news.keyphrases(text)]
    assert texts(page, "#analysis mark").count("coral bleaching") == 2
    assert texts(page, "#nearest h3") == nearest
    assert "coral" not in page.url
    page.locator("#nearest h3 a").first.click()
    page.go_back()
    expect(page.locator("#nearest h3").first).to_be_visible()


def test_empty_and_wrong_addresses_are_explained(page, site):
    expect(visit(page, site, q="xylophone").locator("#results")).to_contain_text("Nothing matches")
    expect(visit(page, site, page=99).locator("#results")).to_contain_text("past the end")
    expect(visit(page, site, id="absent").get_by_role("alert")).to_contain_text("no document 'absent'")
    expect(visit(page, site, where="views>many").get_by_role("alert")).to_contain_text("takes a number")
    page.get_by_role("link", name="Remove views").click()
    expect(page.locator(".hits li")).to_have_count(10)


def test_an_engine_that_fails_can_be_tried_again(page, proxied_site, proxy, news):
    proxy.inject(refuse(503), path="_search", times=None)
    expect(visit(page, proxied_site).get_by_role("alert")).to_contain_text("The search engine is unreachable")
    proxy.clear()
    page.get_by_role("button", name="Try again").click()
    assert_lists(page, news.search())


def test_a_late_reply_does_not_replace_a_newer_one(page, site, news):
    held = []
    visit(page, site).route("**/api/search?q=wind*", lambda route: held.append(route))
    for words in ("wind", "coral"):
        page.locator("#words").fill(words)
        page.keyboard.press("Enter")
    assert_lists(page, news.search("coral"))
    held[0].fulfill(json={"total": 0, "hits": []})
    assert_lists(settled(page), news.search("coral"))
