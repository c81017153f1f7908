"""The report in a real browser, opened from a copy that has nothing beside it."""

import shutil
from types import SimpleNamespace

import pytest

from app.made_up_results import AWKWARD, everything
from phonekit_app.report.page import write_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")

# Notes what is really handed to the speakers.
LISTENER = """
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when, offset, seconds) {
  const peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b));
  const note = { offset, seconds, peak, whole: this.buffer.duration, ended: false };
  this.addEventListener("ended", () => (note.ended = true));
  window.played.push(note);
  return start.apply(this, arguments);
};
"""


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    playwright = pytest.importorskip("playwright.sync_api")
    run, alone = tmp_path_factory.mktemp("run"), tmp_path_factory.mktemp("alone") / "report.html"
    write_report(everything(), run)
    shutil.copy(run / "report.html", alone)
    offline = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=offline).new_page()
        complaints, requests = [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.add_init_script(LISTENER)
        page.goto(alone.as_uri())
        yield SimpleNamespace(page=page, run=run, complaints=complaints, requests=requests)


@pytest.fixture
def page(opened):
    """Whatever a test does, the console stays empty and nothing is fetched."""
    opened.page.set_viewport_size({"width": 1280, "height": 900})
    opened.page.evaluate("window.played = []")
    yield opened.page
    assert opened.complaints == []
    assert [url for url in opened.requests if not url.startswith("data:")] == [opened.page.url]


def test_a_click_plays_that_segment(page):
    page.locator(".segment", has_text="سلام").first.click()
    page.wait_for_function("() => played[0]?.ended")
    (played,) = page.evaluate("played")
    assert (played["offset"], played["seconds"]) == (0.25, 0.25)
    assert played["whole"] == pytest.approx(2, abs=1e-3)
    assert played["peak"] > 0.5  # though the recording is faint


def test_the_spectrogram_plays_from_the_click(page):
    card = page.locator(".card").nth(1)
    width = card.locator(".signal").bounding_box()["width"]
    card.locator(".signal").click(position={"x": width / 4, "y": 100})
    page.wait_for_function("() => played.length")
    assert page.evaluate("played[0].offset") == pytest.approx(0.5, abs=0.01)


def test_the_button_plays_all_and_stops_it(page):
    press_twice = """async (button) => {
      button.click();
      while (!played.length) await new Promise((go) => setTimeout(go));
      const playing = button.ariaPressed;
      button.click();
      return [played[0].seconds, playing, button.ariaPressed];
    }"""
    assert page.locator(".play").last.evaluate(press_twice) == [2, "true", "false"]


def test_labels_stay_text_and_errors_are_marked(page):
    card = page.locator(".card").first
    assert card.locator(".strip .lane").first.locator(".segment").all_text_contents() == AWKWARD
    assert page.locator("h1").inner_text() == "</title><b>"
    assert card.locator(".wrong").all_text_contents() == ["ħ"]
    marks = [card.locator(f".mark.{kind}").count() for kind in ("hits", "misses", "insertions")]
    assert marks == [3, 2, 1]
    strip, mark = (card.locator(each).bounding_box() for each in (".strip", ".mark.insertions"))
    assert (mark["x"] - strip["x"]) / strip["width"] == pytest.approx(1.1 / 2, abs=0.003)


def test_every_picture_shows_and_a_figure_can_be_saved(page, opened):
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 9 + 6
    assert min(widths) > 0
    with page.expect_download() as download:
        page.locator("figure a").first.click()
    original = opened.run / "figures" / download.value.suggested_filename
    assert download.value.path().read_bytes() == original.read_bytes()


@pytest.mark.parametrize("width", [320, 768, 1600])
def test_the_page_never_scrolls_sideways(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
