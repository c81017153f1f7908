"""The manual's examples run, its links lead somewhere, and its reference is current.

A page's blocks run in order in one scratch folder. One that starts with `# name.yaml` or
`# name.py` is saved as that file. `<!-- not run -->` before a block leaves it out.

`released_examples/` holds the examples of each release's manual. They must keep running, and are
never edited.
"""

import re
import runpy
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
import soundfile

import phonekit

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SYMBOLS = (
    "aa:ɑ ae:æ ah:ʌ ao:ɔ aw:a͡ʊ ax:ə ay:a͡ɪ ch:t͡ʃ dh:ð eh:ɛ er:ɝ ey:e hh:h ih:ɪ iy:i "
    "jh:d͡ʒ ng:ŋ ow:o oy:ɔ͡ɪ sh:ʃ th:θ uh:ʊ uw:u y:j zh:ʒ h#: pau:"
)
IPA = dict(pair.split(":") for pair in SYMBOLS.split())


def examples(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    return [(language, code) for skip, language, code in blocks if language and not skip]


def write_sentence(source, audio, tiers):
    """A demo sentence as a WAV file, with a TextGrid of the wanted tiers in IPA."""
    sound = phonekit.read_audio(source)
    (phones,) = phonekit.read_labels(source.with_suffix(".phn"), audio=sound)
    phones = replace(phones, name="phones", labels=tuple(IPA.get(p, p) for p in phones.labels))
    spoken = [interval for interval in phones if interval.label]
    word = (spoken[0].start, spoken[-1].end, "".join(phones.labels))
    words = phonekit.Tier.from_intervals("words", [word], end=phones.end)
    audio.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(audio, sound.samples, sound.rate)
    if tiers:
        phonekit.write_labels(audio.with_suffix(".TextGrid"), [words, phones][:tiers])
    else:
        audio.with_suffix(".lab").write_text(" ".join(each.label for each in spoken), "utf-8")


@pytest.fixture
def scratch(tmp_path, demo, monkeypatch, own_registry):
    """The files that the examples speak of."""
    for voice in sorted((demo / "sentences").iterdir()):
        for source in sorted(voice.glob("*.flac"))[:3]:
            name = f"{source.stem}.wav"
            write_sentence(source, tmp_path / "mine" / voice.name / name, 2)
            if voice.name == "slt":
                write_sentence(source, tmp_path / "recordings" / name, 1)
                write_sentence(source, tmp_path / "transcribed" / name, 0)
    write_sentence(source, tmp_path / "a.wav", 2)
    monkeypatch.chdir(tmp_path)


def pages_with_examples():
    """Today's pages, and the released ones whose examples differ from today's."""
    released = sorted(Path(__file__).with_name("released_examples").rglob("*.md"))
    pages = {tuple(examples(page)): page for page in [*released, *PAGES]}
    return [page for code, page in pages.items() if code]


@pytest.mark.parametrize("page", pages_with_examples(), ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_the_examples_run(page, scratch, cli):
    names = {"__name__": __name__}
    for language, code in examples(page):
        if file := re.match(r"# (\S+\.(?:yaml|py))\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), names)
        elif language in ("sh", "bash"):
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("phonekit "):
                    done = cli(*shlex.split(line, comments=True)[1:])
                    assert done.code == 0, f"{line}\n{done.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w\- ]", "", t).replace(" ", "-") for t in titles]


def test_the_reference_is_what_the_code_says(own_registry):
    written = runpy.run_path(str(ROOT / "tools" / "write_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == written, "run: make reference"
