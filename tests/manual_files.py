"""The files that the examples in the manual and in docstrings speak of."""

from dataclasses import replace
from pathlib import Path

import soundfile

import phonekit

SYMBOLS = (
    "aa:ɑ ae:æ ah:ʌ ao:ɔ aw:a͡ʊ ax:ə ay:a͡ɪ ch:t͡ʃ dh:ð eh:ɛ er:ɝ ey:e hh:h ih:ɪ iy:i "
    "jh:d͡ʒ ng:ŋ ow:o oy:ɔ͡ɪ sh:ʃ th:θ uh:ʊ uw:u y:j zh:ʒ h#: pau:"
)
IPA = dict(pair.split(":") for pair in SYMBOLS.split())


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


def write_manual_files(folder, demo):
    for voice in sorted((demo / "sentences").iterdir()):
        for source in sorted(voice.glob("*.flac"))[:3]:
            name = f"{source.stem}.wav"
            write_sentence(source, folder / "mine" / voice.name / name, 2)
            if voice.name == "slt":
                write_sentence(source, folder / "recordings" / name, 1)
                write_sentence(source, folder / "transcribed" / name, 0)
    write_sentence(source, folder / "a.wav", 2)
    sentences = (Path(__file__).parents[1] / "tools" / "demo_sentences.txt").read_text("utf-8")
    (folder / "a.txt").write_text(sentences.splitlines()[int(source.stem[1:]) - 1], "utf-8")
