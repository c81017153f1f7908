"""The phone errors and speed of `transcribe` on the TIMIT sample, beside pocketsphinx's.

All three sides are folded to the 39 classes of Lee and Hon (1989), without pauses. A closure and
its release are one stop.
"""

import harness  # isort: skip

import time
from collections.abc import Iterable

import numpy as np
import pocketsphinx
from rapidfuzz.distance import Levenshtein

import phonekit
from phonekit_segmenters.phonetics import is_pause, to_ipa

# What is not one of the 39, with the nearest that is.
PAIRS = """ɔ:ɑ a:ɑ ə:ʌ ə̥:ʌ ɝ:ɚ ø:ɚ ɨ:ɪ ʉ:u y:u e:eɪ o:oʊ ɦ:h x:h ç:h l̩:l m̩:m n̩:n ɾ̃:n ɲ:n ŋ̩:ŋ
    ʒ:ʃ r:ɹ ʁ:ɹ g:ɡ ʔ: ts:t,s"""
FOLDED = dict(pair.split(":") for pair in PAIRS.split())


def folded(phones: Iterable[str]) -> list[str]:
    return [part for phone in phones for part in FOLDED.get(phone, phone).split(",") if part]


def from_arpabet(labels: list[str]) -> list[str]:
    released = {"ch": "tcl", "jh": "dcl"}
    return folded(
        to_ipa(label.removesuffix("cl"), "arpabet")
        for label, after in zip(labels, [*labels[1:], ""], strict=True)
        if not is_pause(label) and label[0] != "+" and label != released.get(after, f"{after}cl")
    )


def sphinx_hears(decoder: pocketsphinx.Decoder, audio: phonekit.Audio) -> list[str]:
    decoder.start_utt()
    decoder.process_raw((audio.samples * 32767).astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()
    return from_arpabet([each.word.lower() for each in decoder.seg()])


if __name__ == "__main__":
    files = sorted((harness.data() / "timit-sample").glob("*/s[ix]*.phn"))
    recordings = [phonekit.read_audio(file.with_suffix(".wav")) for file in files]
    truths = [from_arpabet(list(phonekit.read_labels(file)[0].labels)) for file in files]
    tuning = np.array([file.parent.name < "dr4" for file in files])
    # The weight and beams are those that pocketsphinx recommends for phone recognition.
    phone_model = pocketsphinx.get_model_path("en-us/en-us-phone.lm.bin")
    sphinx = pocketsphinx.Decoder(
        lm=None, allphone=phone_model, lw=2.0, beam=1e-20, pbeam=1e-20, loglevel="FATAL"
    )
    transcriber = phonekit.segmenter("transcriber")
    transcriber(recordings[0])
    lengths, seconds = np.array([len(truth) for truth in truths]), {}
    for name, hear in {
        "pocketsphinx": lambda audio: sphinx_hears(sphinx, audio),
        "phonekit": lambda audio: folded(transcriber(audio).labels),
    }.items():
        began = time.process_time()
        errors = np.array(list(map(Levenshtein.distance, truths, map(hear, recordings))))
        seconds[name] = time.process_time() - began
        parts = {"all": slice(None), "tuning": tuning, "others": ~tuning}
        rates = (f"{k} {errors[v].sum() / lengths[v].sum():.3f}" for k, v in parts.items())
        print(f"Phone error rate of {name}: {', '.join(rates)}")
    harness.report("Transcribing", seconds["phonekit"], "pocketsphinx", seconds["pocketsphinx"])
