"""The shipped acoustic model, the phones that it scores, and the recogniser on top of it."""

import unicodedata

import numpy as np
import pytest
from scipy.signal import butter, sosfilt

import phonekit
from phonekit import Audio, PhonekitError, Tier, Utterance
from phonekit_segmenters.network.acoustic_model import Posteriors, Scorer
from phonekit_segmenters.network.examples import UNLABELLED, example
from phonekit_segmenters.network.phone_set import PHONES, STATES, VOWELS, states_of
from phonekit_segmenters.network.pseudo_labels import agreement
from phonekit_segmenters.phonetics import RELEASE_ONLY, UNRELEASED

RATE = 16000
IPA_LETTERS = (
    "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟʘǀǃǂǁɓɗʄɠʛʍwɥʜʢʡɕʑɺɧ"
    "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ"
)


def state(phone, part):
    return 1 + 3 * PHONES.index(phone) + part


@pytest.fixture(scope="module")
def model():
    return phonekit.load_model("default").system


@pytest.fixture(scope="module")
def transcribe():
    return phonekit.segmenter("transcriber")


@pytest.fixture(scope="module")
def sentence(data):
    return phonekit.read_audio(data / "timit-sample/dr1-fvmh0/si1466.wav")


def test_every_letter_of_the_chart_has_states():
    assert [letter for letter in IPA_LETTERS if not all(states_of(letter))] == []


@pytest.mark.parametrize(
    ("phone", "expected"),
    [
        ("ʈʰ", [("t", 0), ("t", 1), ("t", 2)]),
        ("t" + UNRELEASED, [("t", 0), ("t", 1), ("t", 1)]),
        ("t͡ɕ" + RELEASE_ONLY, [("tʃ", 2)] * 3),
        ("ᵑɡ", [("ɡ", 0), ("ɡ", 1), ("ɡ", 2)]),
        ("mb", [("m", 0), ("b", 1), ("b", 2)]),
        ("ˈu̯ãː˥", [("u", 0), ("u", 1), ("a", 2)]),
        (unicodedata.normalize("NFD", "ç"), [("ç", 0), ("ç", 1), ("ç", 2)]),
    ],
)
def test_a_phone_takes_the_states_of_its_nearest(phone, expected):
    assert [part[0] for part in states_of(phone)] == [state(*each) for each in expected]


def test_scores_are_posteriors_over_priors():
    posteriors, priors = np.zeros((1, STATES)), np.full(STATES, 0.01)
    posteriors[0, [0, state("u", 1), state("ɨ", 1)]] = 0.2, 0.2, 0.6
    scores = Scorer(["", "u", "ɯ", "?"], priors)(posteriors, prior_weight=1)
    # ɯ is one part ɨ and half a part u. An unknown symbol gets a twentieth of all speech.
    assert np.exp(scores[0, :, 1]) == pytest.approx([20, 20, 0.7 / 0.015, 4], rel=1e-3)
    assert np.isfinite(scores).all()


def test_a_release_is_a_boundary_of_the_split_curve_only():
    labels = ["sil", "tcl", "t", "odd"]
    tier = Tier.from_boundaries([0.2, 0.4, 0.6], 1.0, labels=labels)
    audio = Audio(np.random.default_rng(0).normal(size=RATE), RATE)
    ipa = {"sil": "", "tcl": "t" + UNRELEASED, "t": "t" + RELEASE_ONLY}
    found = example(None, ipa, Utterance("a", None, audio, tier))
    assert found.boundaries == pytest.approx([38.75, 78.75, 118.75])  # 5 ms frames from 6.25 ms
    assert found.whole_boundaries == pytest.approx([38.75, 118.75])
    expected = [0, state("t", 0), state("t", 1), state("t", 2), UNLABELLED]
    assert found.states[[20, 42, 75, 100, 150]].tolist() == expected


def test_posteriors_do_not_depend_on_the_blocks(model, sentence):
    part = np.resize(sentence.samples, 20 * RATE)
    alone = model.posteriors(Audio(part, RATE)).loaded().values
    across = model.posteriors(Audio(np.tile(part, 2), RATE)).chunk(2400, 3700).values
    np.testing.assert_allclose(across, alone[400:1700], atol=1e-4)
    assert Posteriors(alone).phones.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_whole_stops_leave_out_the_releases(data):
    found = {"split": [], "whole": []}
    segmenters = {stops: phonekit.segmenter(stops=stops) for stops in found}
    for file in sorted(data.glob("timit-sample/dr[45]-*/s[ix]*.phn")):
        (tier,), audio = phonekit.read_labels(file), phonekit.read_audio(file.with_suffix(".wav"))
        pairs = zip(tier.starts[1:], tier.labels, tier.labels[1:], strict=False)
        releases = [time for time, before, after in pairs if before == f"{after}cl"]
        for stops, marked in found.items():
            times = segmenters[stops](audio).boundaries
            marked += [np.abs(times - release).min() < 0.01 for release in releases]
    assert np.mean(found["split"]) > 0.7
    assert np.mean(found["whole"]) < 0.25


def test_clicks_and_beeps_in_a_long_pause_are_not_marked(model, transcribe, sentence):
    pause = np.random.default_rng(0).normal(0, sentence.samples.std() / 100, 12 * RATE)
    pause[2 * RATE :: 3 * RATE] = np.abs(sentence.samples).max()
    pause[6 * RATE :][:4000] += sentence.samples.std() * np.sin(np.arange(4000) * 0.4)
    audio = Audio(np.r_[sentence.samples, pause, sentence.samples], RATE)
    for tier in model(audio), transcribe(audio):
        after = tier.boundaries - sentence.duration
        assert not ((after > 0) & (after < 12)).any()
        assert (after > 12).sum() > 30


def test_a_vowel_held_for_two_seconds_is_speech(transcribe):
    hertz = 120 + 3 * np.sin(np.arange(2 * RATE) / 900)
    samples = sosfilt(butter(1, 200, fs=RATE, output="sos"), np.diff(hertz.cumsum() // RATE))
    for formant, width in (700, 90), (1150, 110), (2600, 150), (3400, 200):
        radius = np.exp(-np.pi * width / RATE)
        poles = [1, -2 * radius * np.cos(2 * np.pi * formant / RATE), radius**2]
        samples = sosfilt([[sum(poles), 0, 0, *poles]], samples)
    samples = np.pad(np.diff(samples), RATE // 2)
    samples += np.random.default_rng(0).normal(0, samples.std() / 100, len(samples))
    tier = transcribe(Audio(samples, RATE))
    assert sum(end - start for start, end, label in tier if label in VOWELS) > 1.8


def test_rumble_as_loud_as_the_speech_moves_few_boundaries(model, sentence):
    white = np.random.default_rng(0).normal(size=sentence.length)
    rumble = sosfilt(butter(4, 80, fs=RATE, output="sos"), white)
    noisy = Audio(sentence.samples + rumble * sentence.samples.std() / rumble.std(), RATE)
    assert agreement(model(sentence).boundaries, model(noisy).boundaries) > 0.88


def test_the_transcriber_hears_the_sibilants_where_people_did(transcribe, sentence, data):
    (reference,) = phonekit.read_labels(data / "timit-sample/dr1-fvmh0/si1466.phn")
    tier = transcribe(sentence)
    middles = [(start + end) / 2 for start, end, label in reference if label in ("s", "z", "sh")]
    heard = [tier.labels[index] for index in np.searchsorted(tier.ends, middles)]
    assert len(heard) > 3
    assert set(heard) <= {"s", "z", "ʃ", "ʒ", "ts", "tʃ"}
    assert (tier.name, tier.labels[0], tier.labels[-1]) == ("phones", "", "")
    assert ((tier.scores >= 0) & (tier.scores <= 1)).all()


@pytest.mark.parametrize("length", [1, 100, 401, 5 * RATE])
def test_silence_is_transcribed_as_one_pause(transcribe, length):
    assert list(transcribe(Audio(np.zeros(length), RATE))) == [(0, length / RATE, "")]


def test_a_segmenter_without_phones_cannot_transcribe():
    blind = phonekit.segmenter("transcriber", network="spectral-change")
    with pytest.raises(PhonekitError, match="scores no phones"):
        blind(Audio(np.zeros(RATE), RATE))


def test_tied_posteriors_learn_which_states_make_a_class():
    rows = np.log(np.eye(4)[[0, 1, 2, 2, 1, 0, 3, 3, 3]] + 1e-6)
    lengths = np.array([3, 3, 3])
    classifier = phonekit.classifier("tied-posteriors").fit(rows, ["up", "down", "flat"], lengths)
    assert classifier.predict(rows[::-1], lengths).tolist() == ["flat", "up", "down"]


def test_a_fine_tuned_model_takes_the_shipped_ones_place(demo, tmp_path):
    pytest.importorskip("torch")
    settings = {"steps": 2, "batch_size": 2, "muon": True, "learning_rate": 0.001}
    overrides = {"corpus.include": "s01", "segmenter.acoustic-net": settings}
    tuned = phonekit.train("acoustic-net", corpus=demo / "sentences", overrides=overrides, jobs=1)
    tuned.save(tmp_path / "tuned.model")
    file = min((demo / "sentences").rglob("s01.flac"))
    audio = phonekit.read_audio(file)
    heard = phonekit.segmenter("transcriber", network={"model": {"file": tmp_path / "tuned.model"}})
    (reference,) = phonekit.read_labels(file.with_suffix(".phn"), audio=audio)
    assert agreement(reference.boundaries, heard(audio).boundaries) > 0.6
