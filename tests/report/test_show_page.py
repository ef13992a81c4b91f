import io
import wave

import pytest
from transcripts import row

from whosaid.api.show import show


@pytest.fixture
def open_page(browser, tmp_path):
    """Open a page from a file. Any error on it, or request from it, fails the test."""
    pages, faults = [], []

    def load(html, width=1280, **options):
        path = tmp_path / f"{len(pages)}.html"
        path.write_text(html, "utf-8")
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        own = (path.as_uri(), "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield load
    for page in pages:
        page.close()
    assert faults == []


def conversation():
    """300 turns. In the 200th Bob is taken for Ann, and the first has each other error."""
    reference = [
        row(("Ann", "Bob")[at % 2], " ".join(f"w{at}x{n}" for n in range(9)), 4 * at, 4 * at + 3)
        for at in range(300)
    ]
    hypothesis = [dict(one) for one in reference]
    hypothesis[199]["speaker"] = "Ann"
    hypothesis[0]["words"] = "w0x0 wrong w0x2 w0x4 w0x5 w0x6 extra w0x7 w0x8"
    return reference, hypothesis


@pytest.fixture(scope="module")
def view():
    return show(*conversation(), normalizer="none")


def wait_until_on_screen(frame, selector):
    for _ in range(20):
        if frame.locator(selector).first.evaluate(
            """async (element) => {
                for (let frames = 0; frames < 6; frames++) await new Promise(requestAnimationFrame);
                const { top } = element.getBoundingClientRect();
                return top >= document.querySelector("nav").offsetHeight && top < innerHeight;
            }"""
        ):
            return True
    return False


def test_each_kind_of_error_has_a_shape_of_its_own(open_page, view):
    page = open_page(view.as_html())
    kinds = {
        ".substituted": "w0x1 wrong",
        "del": "w0x3",
        "ins": "extra",
        ".given": "w199x8\xa0→\xa0Ann",
        ".taken": "Bob:\xa0w199x0",
    }
    shapes = set()
    for selector, text in kinds.items():
        element = page.locator(f"main {selector}")
        assert text in element.text_content()
        shapes.add(
            element.evaluate(
                """(element) => [element, element.lastElementChild ?? element].map(getComputedStyle)
                    .map((s) => [s.textDecorationLine, s.borderStyle, s.fontWeight]).join()"""
            )
        )
    assert len(shapes) == len(kinds)


@pytest.mark.parametrize("width", [1280, 360])
def test_the_worst_passage_is_one_click_away(open_page, view, width):
    page = open_page(view.as_html(), width)
    assert "Bob's words given to Ann" in page.locator("tr:has(a)").first.inner_text()
    page.locator("td a").first.click()
    assert wait_until_on_screen(page, "main .given")
    assert page.locator("article:has(.given) time").inner_text() == "13:16.0"
    page.click("#next")
    assert wait_until_on_screen(page, "main del")


def test_speakers_stand_side_by_side_and_on_a_phone_one_below_another(open_page, view):
    for width, beside in ((1280, True), (360, False)):
        page = open_page(view.as_html(), width)
        ann, bob = (page.locator("article").nth(at).bounding_box() for at in (0, 1))
        assert (bob["x"] >= ann["x"] + ann["width"]) == beside
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_page_follows_dark_mode(open_page, view):
    paper = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert open_page(view.as_html(), color_scheme="dark").evaluate(paper) < 50
    assert open_page(view.as_html(), color_scheme="light").evaluate(paper) > 200


def test_the_reader_can_keep_only_errors_or_one_side(open_page, view):
    page = open_page(view.as_html())
    page.check("#only")
    shown = "all => all.filter((one) => getComputedStyle(one).display != 'none').length"
    assert page.locator("article").evaluate_all(shown) == 3
    first = page.locator("article p").first
    page.select_option("#side", "written")
    assert first.inner_text().split() == conversation()[1][0]["words"].split()
    page.select_option("#side", "said")
    assert first.inner_text().split() == conversation()[0][0]["words"].split()


def test_two_systems_have_a_line_each_where_they_differ(open_page):
    reference, hypothesis = conversation()
    page = open_page(show(reference, hypothesis, reference, normalizer="none").as_html())
    assert page.locator("article:not(.plain) em").all_text_contents() == ["first", "second"] * 3
    assert page.locator("article.plain").first.is_hidden()


def test_a_time_plays_the_readers_own_recording(open_page, view):
    page = open_page(view.as_html())
    page.set_input_files("#file", recording(60))
    page.get_by_text("0:20.0", exact=True).last.click()
    state = page.locator("audio").evaluate("(audio) => [audio.paused, audio.currentTime]")
    assert state[0] is False
    assert state[1] >= 19.5


MARKUP = "</script></title>\"'><marquee>{{7*7}}&amp;\x1b[31m"


@pytest.mark.parametrize("in_notebook", [False, True])
def test_markup_in_words_and_names_stays_text(open_page, in_notebook):
    reference = [row(f"A{MARKUP}", f"a b {MARKUP}", 0, 1, MARKUP), row("B", "c d", 1, 2, MARKUP)]
    hypothesis = [row(f"1{MARKUP}", f"a b x{MARKUP} c d", 0, 2, MARKUP)]
    view = show(reference, hypothesis, normalizer="none", corpus=MARKUP)
    page = open_page(view._repr_html_() if in_notebook else view.as_html(), 360)
    frame = page.frames[-1]
    spelled = MARKUP.replace("\x1b", r"\x1b")
    assert frame.locator("main .substituted b").text_content() == f"x{spelled}"
    assert frame.locator("main h3").first.text_content().startswith(f"A{spelled}")
    assert frame.locator("marquee").count() == page.locator("marquee").count() == 0


def test_jumps_work_inside_a_notebooks_frame(open_page, view):
    frame = open_page(view._repr_html_()).frames[-1]
    frame.locator("td a").first.click()
    assert wait_until_on_screen(frame, "main .given")


def test_a_whole_dinner_party_fits_one_page(open_page, cli, data, tmp_path):
    reference = data / "chime6" / "chime6-mdm_supervisions_dev.jsonl.gz"
    hypothesis = data / "systems" / "alpha" / "chime6-dev.seglst.json.gz"
    path = tmp_path / "S02.html"
    assert cli("show", reference, hypothesis, "--session", "S02", "--html", path).status == 0
    page = open_page(path.read_text("utf-8"))
    assert sorted(page.locator(".names b").all_inner_texts()) == ["P05", "P06", "P07", "P08"]
    page.click("#next")
    assert wait_until_on_screen(page, ".chosen")
    # What keeps it quick: the far end is not laid out until the reader gets there.
    laid_out = "(turn) => turn.checkVisibility({ contentVisibilityAuto: true })"
    assert not page.locator("article").last.evaluate(laid_out)


def top_of(page, selector):
    wait_until_on_screen(page, selector)
    return page.locator(selector).first.bounding_box()["y"]


@pytest.mark.parametrize("width", [1280, 360])
def test_only_errors_keeps_the_turn_being_read_in_place(open_page, anchoring, width):
    reference, hypothesis = conversation()
    for one in hypothesis[::7]:
        one["words"] += " um"
    page = anchoring(open_page(show(reference, hypothesis, normalizer="none").as_html(), width))
    page.locator("td a").first.click()
    turn = "main .chosen article:not(.plain)"
    before = top_of(page, turn)
    for _ in range(2):
        page.click("#only")
        assert top_of(page, turn) == pytest.approx(before, abs=3)


def test_only_errors_keeps_a_place_that_was_scrolled_to(open_page, anchoring, view):
    page = anchoring(open_page(view.as_html()))
    for _ in range(3):
        page.locator("main .given").evaluate("word => word.scrollIntoView({ block: 'center' })")
        assert wait_until_on_screen(page, "main .given")
    for _ in range(2):
        page.click("#only")
        assert wait_until_on_screen(page, "main .given")


def test_after_back_the_controls_and_the_text_agree(open_page, anchoring, view):
    page = anchoring(open_page(view.as_html()))
    page.check("#only")
    page.select_option("#side", "written")
    page.goto("about:blank")
    page.go_back()
    assert (page.is_checked("#only"), page.input_value("#side")) == (True, "written")
    page.wait_for_selector(".only main.written")


def test_a_passage_has_an_address(open_page, anchoring, view):
    page = anchoring(open_page(view.as_html()))
    page.locator("td a").first.click()
    address = page.url
    assert address.endswith(page.locator("section:has(.given) .address").get_attribute("href"))
    page.click("#next")
    page.go_back()
    assert wait_until_on_screen(page, "main .given")
    page.goto("about:blank")
    page.goto(address)
    assert wait_until_on_screen(anchoring(page), "main .given")


def test_as_written_keeps_the_systems_order(open_page):
    reference = [row("A", "all of the or together now", 0, 3)]
    hypothesis = [row("1", "all of or the together now", 0, 3)]
    page = open_page(show(reference, hypothesis, normalizer="none").as_html())
    for side, rows in (("written", hypothesis), ("said", reference)):
        page.select_option("#side", side)
        assert page.inner_text("article p").split() == rows[0]["words"].split()


def test_every_session_of_a_corpus_opens_from_its_one_page(open_page, anchoring):
    expect = pytest.importorskip("playwright.sync_api").expect
    ids = [*(f"m{n}" for n in range(12)), "a/b #1 50% é"]
    reference = [row("Ann", f"said in {n}", 0, 2, id) for n, id in enumerate(ids)]
    hypothesis = [one | {"words": one["words"] + " um"} for one in reference]
    page = anchoring(open_page(show(reference, hypothesis, normalizer="none").as_html()))
    for n, id in enumerate(ids):
        page.get_by_role("link", name=id, exact=True).click()
        assert page.inner_text("h1").startswith(f"Session {id} ")
        # A turn has no text to read until the browser has laid it out.
        expect(page.locator("article p").first).to_have_text(f"said in {n} um", use_inner_text=True)
        address = page.url
        page.go_back() if n % 2 else page.click("nav >> text=All sessions")
    page.goto("about:blank")
    page.goto(address + "p0")
    assert wait_until_on_screen(page, ".chosen")
    assert page.inner_text("#session") == ids[-1]


def test_a_speakers_page_names_the_session_in_view(open_page, anchoring):
    said = conversation()[0][:100]
    reference = [one | {"session_id": id} for id in ("first", "second") for one in said]
    page = anchoring(
        open_page(show(reference, reference, speaker="Ann", normalizer="none").as_html())
    )
    assert page.inner_text("#session") == "first"
    page.locator("svg a").last.click()
    page.wait_for_selector("#session:text-is('second')")


def recording(seconds):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as wav:
        wav.setparams((1, 1, 8000, 0, "NONE", ""))
        wav.writeframes(b"\x80" * 8000 * seconds)
    return {"name": "a.wav", "mimeType": "audio/wav", "buffer": sound.getvalue()}


def test_audio_that_will_not_do_is_told_and_a_turn_plays_from_the_keyboard(open_page, view):
    page = open_page(view.as_html())
    page.set_input_files("#file", recording(0) | {"buffer": b"not a sound"})
    page.wait_for_selector("#message:has-text('cannot play a.wav')")
    page.set_input_files("#file", recording(10))
    page.wait_for_selector("#message:has-text('too short: it ends at 0:10')")
    page.focus("#p0 .address")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    paused, at = page.locator("audio").evaluate("(audio) => [audio.paused, audio.currentTime]")
    assert (paused, at >= 3.5) == (False, True)
    page.get_by_text("0:20.0", exact=True).last.click()
    assert "before this turn" in page.inner_text("#message")
