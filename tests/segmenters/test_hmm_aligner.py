from dataclasses import replace

import numpy as np
import pytest

import phonekit
from phonekit import Audio, PhonekitError, Stretch, Transcript, Utterance
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_segmenters.alignment.training_sample import sample_of
from phonekit_segmenters.metrics.alignment import boundary_errors
from phonekit_segmenters.phonetics import to_ipa


@pytest.fixture(scope="module")
def sentences(demo):
    utterances = CorpusSettings().read(demo / "sentences" / "rms").utterances
    return [replace(each, audio=each.audio.at(16_000).loaded()) for each in utterances]


@pytest.fixture(scope="module")
def trained(sentences):
    return phonekit.segmenter("hmm-aligner").fit(sentences[2:])


def phones(utterance):
    return Transcript(tuple(x for x in utterance.tier.labels if x not in utterance.tier.silence))


def untimed(utterance):
    return replace(utterance, reference=None, tiers=(), transcript=phones(utterance))


def share(aligner, utterances):
    errors = [boundary_errors(u.tier, aligner(u.audio, phones(u))) for u in utterances]
    return np.mean(np.abs(np.concatenate(errors)) <= 0.02)


def test_timed_labels_teach_it_and_it_adds_the_outer_pauses(trained, sentences):
    assert share(trained, sentences[:2]) > 0.85
    tier = trained(sentences[0].audio, phones(sentences[0]))
    assert tier.labels == ("", *phones(sentences[0]).labels, "")
    assert tier.end == tier.ends[-1] == sentences[0].audio.duration
    assert len(tier.confidences) == len(tier.boundaries)
    assert tier.flags == ()


@pytest.mark.parametrize("count", [1, 6])
def test_a_flat_start_needs_no_times(sentences, count):
    aligner = phonekit.segmenter("hmm-aligner").fit(list(map(untimed, sentences[:count])))
    assert share(aligner, sentences[:count]) > 0.7


def test_timed_and_untimed_utterances_are_learned_from_together(sentences):
    aligner = phonekit.segmenter("hmm-aligner").fit([sentences[0], untimed(sentences[1])])
    assert aligner(sentences[1].audio, phones(sentences[1])).notes == ()


def test_a_long_recording_with_digital_silence_gets_its_pause(trained, sentences):
    one, other = sentences[:2]
    audio = Audio(
        np.concatenate([one.audio.samples, np.zeros(200_000), other.audio.samples]), 16_000
    )
    tier = trained(audio, Transcript(phones(one).labels + phones(other).labels))
    pause = list(tier)[len(phones(one).labels) + 1]
    assert pause.label == ""
    assert pause.start == pytest.approx(one.tier.boundaries[-1], abs=0.06)
    assert pause.end == pytest.approx(one.audio.duration + 12.5 + other.tier.ends[0], abs=0.06)


def test_a_flat_start_keeps_its_place_through_many_windows(sentences):
    edges = np.cumsum([0, *(each.audio.duration for each in sentences)])
    parts = [each.tier.placed(*edges[n : n + 2]) for n, each in enumerate(sentences)]
    audio = Audio(np.concatenate([each.audio.samples for each in sentences]), 16_000)
    whole = Utterance("all", None, audio, phonekit.Tier.joined(parts, start=0, end=edges[-1]))
    assert audio.duration > 40
    assert share(phonekit.segmenter("hmm-aligner").fit([untimed(whole)]), [whole]) > 0.75


def test_gain_does_not_matter(trained, sentences):
    audio, transcript = sentences[0].audio, phones(sentences[0])
    quiet = trained(Audio(audio.samples / 1000, audio.rate), transcript)
    assert quiet.boundaries == pytest.approx(trained(audio, transcript).boundaries, abs=0.01)


def test_stretches_keep_their_edges_even_when_too_short(trained, sentences):
    tier = sentences[0].tier
    word = Stretch(tier.starts[1], tier.ends[6], tier.labels[1:7])
    sliver = Stretch(word.end, word.end + 0.004, ("s", "t"))
    aligned = trained(sentences[0].audio, Transcript(word.labels + sliver.labels, (word, sliver)))
    assert aligned.labels == ("", *word.labels, "s", "t", "")
    assert aligned.starts[[1, 7, 9]].tolist() == [word.start, word.end, sliver.end]
    assert np.median(np.abs(aligned.starts[2:7] - tier.starts[2:7])) < 0.015
    assert aligned.confidences[[0, 6, 7]].tolist() == [1, 1, 0]


def test_arpabet_is_known_in_any_case_and_with_stress(trained, sentences):
    audio, plain = sentences[0].audio, phones(sentences[0])
    labels = tuple(x.upper() + "1" * (x[0] in "aeiou") for x in plain.labels)
    tier = trained(audio, Transcript(labels))
    assert tier.labels[1:-1] == labels
    assert tier.notes == ()
    assert tier.boundaries == pytest.approx(trained(audio, plain).boundaries)


def test_phones_never_trained_back_off_and_are_named(trained, sentences):
    labels = tuple(to_ipa(x, "arpabet") for x in phones(sentences[0]).labels)
    tier = trained(sentences[0].audio, Transcript(labels))
    assert tier.notes[0].startswith("Never trained, and aligned as similar phones: ")
    assert "ə" in tier.notes[0]
    assert np.mean(np.abs(tier.boundaries - sentences[0].tier.boundaries) <= 0.02) > 0.75


@pytest.mark.parametrize("name", ["words", "tier 1"])
def test_words_are_not_learned_as_phones(sentences, name):
    words = phonekit.Tier.from_intervals(name, [(0.2, 0.5, "most"), (0.5, 0.8, "young")])
    with pytest.raises(PhonekitError, match="The labels are words"):
        phonekit.segmenter("hmm-aligner").fit([replace(sentences[0], reference=words)])


@pytest.mark.parametrize("fault", ["another's", "half", "twice"])
def test_a_transcript_that_does_not_fit_is_flagged(trained, sentences, fault):
    own, other = (phones(each).labels for each in sentences[:2])
    labels = {"another's": other, "half": own[: len(own) // 2], "twice": own + own}[fault]
    assert trained(sentences[0].audio, Transcript(labels)).flags


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (np.zeros(16_000), "only silence or steady noise"),
        (np.random.default_rng(0).normal(0.3, 0.1, 32_000), "only silence or steady noise"),
        (np.ones(10), "cannot fit"),
    ],
)
def test_audio_without_room_for_speech_is_refused(trained, samples, message):
    utterance = Utterance("a", None, Audio(samples, 16_000), transcript=Transcript(("m", "aa")))
    with pytest.raises(PhonekitError, match=message):
        trained(utterance.audio, utterance.transcript)
    with pytest.raises(PhonekitError, match=f"No recording can be aligned. a: .*{message}"):
        phonekit.segmenter("hmm-aligner").fit([utterance])


def test_silence_may_be_transcribed_as_silence(trained):
    tier = trained(Audio(np.zeros(8000), 16_000), Transcript(("",)))
    assert (list(tier), tier.notes) == ([(0, 0.5, "")], ())


def test_other_numbers_of_states_and_no_curve(sentences):
    aligner = phonekit.segmenter("hmm-aligner", classifier={"hmm": {"states": 1}}, boundaries=None)
    assert share(aligner.fit(sentences[2:]), sentences[:2]) > 0.75


def test_a_classifier_without_states_is_refused():
    with pytest.raises(PhonekitError, match="state scores"):
        phonekit.segmenter("hmm-aligner", classifier={"pool": {"classifier": "knn"}})


def test_a_sample_of_a_large_corpus_keeps_every_phone():
    second = Audio(np.zeros(100), 100)
    corpus = [Utterance(str(n), None, second, transcript=Transcript(("a",))) for n in range(50)]
    corpus.append(Utterance("rare", None, second, transcript=Transcript(("a", "ʘ"))))
    sample = [each.id for each in sample_of(corpus, seconds=3, every_label=True)]
    assert "rare" in sample and len(sample) <= 4
    assert sample == [each.id for each in sample_of(corpus[::-1], seconds=3, every_label=True)]
