"""The run's report and the review page in a real browser, each opened with nothing beside it."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest

import phonekit_app
from app.made_up_outputs import aligned, write_outputs, write_tone
from app.made_up_results import AWKWARD, everything
from phonekit_app.report.page import write_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# Notes what is really handed to the speakers and to the clipboard.
LISTENER = """
window.played = [];
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (when, offset, seconds) {
  const peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b));
  played.push((this.note = { offset, seconds, peak, whole: this.buffer.duration }));
  this.loop = true;  // so that it is still playing when a test stops it, however slow the test
  return start.call(this);
};
AudioBufferSourceNode.prototype.stop = function () {
  this.note.stopped = true;
  return stop.call(this);
};
navigator.clipboard.writeText = async (text) => (window.copied = text);
"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    offline = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, results = tmp_path_factory.mktemp("run"), everything()
    results.rows[0].speakers |= {f"a long name of speaker {n} in 1999": 1 for n in range(100)}
    results.rows[1].metrics |= {f"a_further_score_{n}": 0.5 for n in range(14)}
    write_report(replace(results, recipe={"features": ["mfcc"], "name": "<b>"}), folder)
    return folder


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    return shutil.copy(run / "report.html", tmp_path_factory.mktemp("alone"))


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    """A flag from 20 to 26 s in a long recording, and 300 short recordings without any."""
    folder = tmp_path_factory.mktemp("review")
    long, short = write_tone(folder / "a.wav", 40, 16000), write_tone(folder / "b.wav", 2)
    outputs = {"<b>long.TextGrid": (long, aligned(40, 0.1, [(20, 26, "mismatch", "=1+1")]))}
    outputs |= dict.fromkeys((f"{n}.TextGrid" for n in range(300)), (short, aligned(2, 0.8)))
    return phonekit_app.review(write_outputs(folder / "out", outputs), top=3).value


@contextmanager
def opened(browser, file, **options):
    """Whatever a test does, the console stays empty and nothing is fetched."""
    complaints, requests = [], []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.add_init_script(LISTENER)
        page.goto(f"file://{file}")
        yield page
    assert complaints == []
    assert len([url for url in requests if not url.startswith(("data:", "blob:"))]) == 1


def last_played(page):
    played = page.evaluate("played.at(-1)")
    return pytest.approx((played["offset"], played["seconds"]), abs=0.005)


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_the_mouse_plays_a_segment_from_a_point_or_a_stretch_and_stops(browser, report):
    with opened(browser, report) as page:
        card = page.locator(".viewer").first
        card.locator(".segment", has_text="سلام").first.click()
        assert last_played(page) == (0.25, 0.25)
        assert page.evaluate("played[0].whole") == 2
        assert page.evaluate("played[0].peak") > 0.5  # though the recording is faint
        assert card.locator(".status").inner_text() == "سلام0.250–0.500 s · 250 ms"

        box = card.locator(".signal").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 100)
        assert last_played(page) == (0.5, 1.5)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] - 40)
        page.mouse.up()
        assert last_played(page) == (0.5, 1)
        assert card.locator(".pointed").inner_text().endswith(" · 2000 Hz")
        card.get_by_label("Play from the cursor").click()
        assert page.evaluate("played.map(each => each.stopped)") == [True] * 3

        zoom = "card => card.querySelector('.strip').offsetWidth"
        card.get_by_label("Zoom in").click()
        assert card.evaluate(zoom) == pytest.approx(2 * box["width"], abs=2)
        card.get_by_label("Show all").click()
        assert card.evaluate(zoom) == pytest.approx(box["width"], abs=1)


def test_the_keyboard_plays_a_segment_or_from_a_point_and_stops(browser, review):
    with opened(browser, review) as page:
        card = page.locator("#place-1")  # from 18 to 26 s

        def press(*keys):
            for key in keys:
                page.keyboard.press(key)

        assert "Esc stop" in page.locator(".keys").inner_text()
        press("n", "Enter")
        assert last_played(page) == (2, 6)  # the suspect
        press("ArrowDown", "ArrowRight", "Enter")
        assert last_played(page) == (2.5, 0.5)  # its second word
        assert card.locator(".status").inner_text().startswith("w41")
        press("ArrowDown", "ArrowLeft", "Enter", "Escape")
        assert last_played(page) == (2.25, 0.25)  # the phone before that
        press("Shift+ArrowRight", "Shift+ArrowRight", "Space", "Space")
        assert last_played(page) == (2.27, 5.73)
        assert page.evaluate("played.map(each => each.stopped)") == [True] * 4

        press("ArrowRight", "z")
        window, chosen = (card.locator(x).bounding_box() for x in (".window", ".selected"))
        assert window["width"] / 2 < chosen["width"] < window["width"]
        assert 0 < chosen["x"] - window["x"] < window["width"] / 4
        press("n")
        assert page.locator("#place-2:focus-within").count() == 1


def test_a_finger_plays_scrolls_and_zooms(browser, review):
    with opened(browser, review, **PHONE) as page:
        card = page.locator("#place-1")
        assert "pinch to zoom" in page.locator(".keys").inner_text()
        card.locator(".segment", has_text="w40").tap()
        assert last_played(page) == (2, 0.5)
        box, touch = card.locator(".window").bounding_box(), page.context.new_cdp_session(page)

        def move(*fingers):
            """Each finger is given as the pixels from the middle at which it lands and lifts."""
            for step in range(6):
                xs = [box["x"] + box["width"] / 2 + a + (b - a) * step / 5 for a, b in fingers]
                points = [{"x": x, "y": box["y"] + 100, "id": n} for n, x in enumerate(xs)]
                kind = "touchMove" if step else "touchStart"
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        before = card.locator(".strip").bounding_box()
        move((-40, -120), (40, 120))
        zoomed = card.locator(".strip").bounding_box()
        assert zoomed["width"] == pytest.approx(3 * before["width"], rel=0.05)
        move((100, -100))
        left = "document.querySelector('.strip').getBoundingClientRect().x"
        page.wait_for_function(f"() => {left} < {zoomed['x'] - 100}", timeout=5000)
        assert page.evaluate("played.length") == 1


def test_labels_stay_text_and_errors_are_marked(browser, report):
    with opened(browser, report) as page:
        card = page.locator(".viewer").first
        assert card.locator(".strip .lane").first.locator("bdi").all_text_contents() == AWKWARD
        assert page.locator("h1").inner_text() == "</title><b>"
        assert card.locator(".segment.wrong").all_text_contents() == ["ħ"]
        marks = [card.locator(f".mark.{x}").count() for x in ("hits", "misses", "insertions")]
        assert marks == [3, 2, 1]
        strip, mark = (card.locator(x).bounding_box() for x in (".strip", ".mark.insertions"))
        assert (mark["x"] - strip["x"]) / strip["width"] == pytest.approx(1.1 / 2, abs=0.003)
        assert min(page.evaluate("[...document.images].map(image => image.naturalWidth)")) > 0


def test_figures_tables_and_the_recipe_can_be_saved_and_copied(browser, report, run):
    with opened(browser, report) as page:
        name, content = saved(page, page.locator("figure a").first)
        assert content == (run / "figures" / name).read_bytes()
        name, content = saved(page, page.get_by_role("button", name="LaTeX"))
        assert content == (run / name).read_bytes()
        name, content = saved(page, page.get_by_role("button", name="CSV").first)
        assert name == "systems.csv"
        assert content.decode("utf-8-sig").splitlines()[:2] == [
            "system,f1,f1 low,f1 high,published,baseline",
            "<b>$x$,0.800,0.790,0.820,0.770,0.450",
        ]
        page.locator(".breakdown").first.get_by_role("button", name="Copy").click()
        copied = page.evaluate("copied").splitlines()
        assert len(copied) == 1 + 108
        assert any(line.startswith("'=1+1\t") for line in copied)
        page.locator("#recipe summary").click()
        page.locator("#recipe").get_by_role("button", name="Copy").click()
        assert page.evaluate("copied") == page.locator("#recipe pre").text_content()


def test_recordings_are_listed_on_demand_and_can_be_found(browser, review):
    with opened(browser, review) as page:
        names = page.locator("tbody th")
        assert (names.count(), names.first.inner_text()) == (10, "<b>long.TextGrid")
        page.get_by_role("button", name="Show more").click()
        assert names.count() == 210
        page.get_by_role("searchbox").fill("299.")
        assert names.all_inner_texts() == ["299.TextGrid"]
        page.get_by_role("searchbox").fill("")
        page.get_by_role("combobox").select_option("flagged")
        names.get_by_role("link").click()
        page.wait_for_selector("#place-1:focus-within")


@pytest.mark.parametrize("name", ["report", "review"])
def test_a_dark_phone_shows_the_whole_width_and_paper_loses_nothing(browser, request, name):
    light = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] > 128"
    with opened(browser, request.getfixturevalue(name), **PHONE, color_scheme="dark") as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert not page.evaluate(light)
        for bar in page.locator(".breakdown li:first-child .bar").all():
            assert 0 < bar.bounding_box()["x"] < 360 - 48

        page.set_viewport_size({"width": 688, "height": 1000})  # A4, less the margins
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.emulate_media(media="print")
        assert page.evaluate(light)
        cut_off = """[...document.querySelectorAll("td, li, pre, figure img, .printed")].filter(
          (each) => !each.checkVisibility() || each.getBoundingClientRect().right > 688
        ).length"""
        assert page.evaluate(cut_off) == 0
        lines = page.locator(".viewer").first.locator(".printed").count()
        assert lines == {"report": 1, "review": 3}[name]
