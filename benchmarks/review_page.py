"""Writing the review page of a large folder, and opening it in Chromium."""

import harness  # isort: skip

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import sync_playwright

import phonekit
import phonekit_app
from phonekit_app.formats.journal import Journal
from phonekit_app.formats.output_folder import Labelling, remembered


def write_folder(folder, speech, *, recordings, seconds):
    """Outputs with 12 phones a second and a flag every 15 s, which fills a place's 8 s."""
    folder.mkdir()
    audio = folder / "audio.wav"
    soundfile.write(audio, np.resize(speech.samples, seconds * speech.rate), speech.rate)
    words, phones = (
        phonekit.Tier.from_boundaries(
            np.arange(1, rate * seconds) / rate, seconds, labels=[label] * rate * seconds, name=name
        )
        for name, label, rate in (("words", "word", 3), ("phones", "a", 12))
    )
    flags = [phonekit.Flag(t, t + 4, "mismatch", "word word") for t in range(2, seconds - 6, 15)]
    tier = replace(phones, parent=words, fit=0.5, flags=tuple(flags))
    facts = {"duration": seconds, "channel": None, "speaker": None, "notes": [], "corrected": False}
    facts, details = remembered([Labelling(tier)], audio, folder, **facts)
    journal = Journal(folder)
    for number in range(recordings):
        journal.write(f"speaker{number // 100}/{number}.TextGrid", "", b"", details, **facts)
    return folder


def seconds_to_open(browser, file):
    """Until the first place has been drawn: by the clock, and in CPU time of the page's thread."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    started = time.perf_counter()
    page.goto(file.as_uri())
    page.keyboard.press("n")
    page.evaluate("() => new Promise(requestAnimationFrame)")
    elapsed = time.perf_counter() - started
    metrics = session.send("Performance.getMetrics")["metrics"]
    return elapsed, next(each["value"] for each in metrics if each["name"] == "TaskDuration")


if __name__ == "__main__":
    speech = phonekit.read_audio(harness.data() / "spontaneous" / "cold_corpus.flac", rate=16000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for name, recordings, seconds in (("10,000 recordings", 10_000, 10), ("an hour", 1, 3600)):
            out = write_folder(Path(scratch, name), speech, recordings=recordings, seconds=seconds)
            writing = harness.best(lambda out=out: phonekit_app.review(out), warm_up=False)
            page = out / "review.html"
            harness.report(f"Review {name}: {page.stat().st_size / 1e6:.1f} MB", writing)
            elapsed, busy = seconds_to_open(browser, page)
            harness.report("Open that page", elapsed, "a second", 1, goal=1)
            harness.report("CPU time of its main thread", busy)
