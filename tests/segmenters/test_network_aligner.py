"""The default aligner on synthetic sentences, whose times are known."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import phonekit
from phonekit import Audio, PhonekitError, Stretch, Tier, Transcript, Utterance
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_segmenters.metrics.alignment import boundary_errors
from phonekit_segmenters.metrics.counterparts import paired
from phonekit_segmenters.metrics.word_edges import WordEdges, edge_errors
from phonekit_segmenters.pronunciation import pronounce


def transcript_of(*tiers):
    text = " ".join(x for tier in tiers for x in tier.labels if x not in tier.silence)
    return pronounce([text], language="en").transcripts[0]


def with_words(utterance, text):
    """Each word gets the times of the synthesiser's phones that pair with its own."""
    transcript = pronounce([text], language="en").transcripts[0]
    phones = [x for x in utterance.tier if x.label not in utterance.tier.silence]
    owners = np.repeat(range(len(transcript.words)), [len(x.phones) for x in transcript.words])
    ours, theirs = paired(
        [x.lower().rstrip("012") for x in transcript.labels], [x[2] for x in phones]
    )
    words = []
    for index, word in enumerate(transcript.words):
        own = theirs[owners[ours] == index]
        words.append((phones[own[0]].start, phones[own[-1]].end, word.text))
    reference = replace(utterance.tier, parent=Tier.from_intervals("words", words))
    audio = utterance.audio.at(16_000).loaded()
    return replace(utterance, audio=audio, reference=reference, transcript=transcript)


@pytest.fixture(scope="module")
def timed(demo):
    texts = (Path(__file__).parents[2] / "tools" / "demo_sentences.txt").read_text().splitlines()
    utterances = CorpusSettings().read(demo / "sentences" / "rms").utterances[:8]
    return [with_words(each, texts[int(each.id[1:]) - 1]) for each in utterances]


@pytest.fixture(scope="module")
def aligner():
    return phonekit.segmenter("aligner")


def untimed(utterances):
    return [replace(each, reference=None) for each in utterances]


def joined(*parts):
    return Audio(np.concatenate([getattr(part, "samples", part) for part in parts]), 16_000)


def near(reference, predicted, later=0.0):
    return np.mean(np.abs(edge_errors(reference, predicted) - later) <= 0.05)


def test_words_and_phones_are_timed_without_fitting(aligner, timed):
    tiers = [aligner(each.audio, each.transcript) for each in timed]
    assert np.mean([near(x.tier.parent, y.parent) for x, y in zip(timed, tiers, strict=True)]) > 0.9
    for tier in tiers:
        assert tier.flags == ()
        assert set(tier.parent.boundaries) <= set(tier.boundaries)
        for each in tier.related.values():
            assert (len(each.scores), len(each.confidences)) == (len(each), len(each) - 1)
            assert 0.5 < each.confidences.mean() < 1


def test_an_odd_file_does_not_move_the_others(timed):
    noise = np.random.default_rng(0).normal(0, 0.2, 200_000) * (np.arange(200_000) % 9000 < 300)
    odd = Utterance("odd", None, joined(timed[0].audio, noise), transcript=timed[1].transcript)
    silent = replace(odd, id="silent", audio=joined(np.zeros(16_000)))
    results = []
    for batch in (untimed(timed), [*untimed(timed), odd, silent]):
        fitted = pickle.loads(pickle.dumps(phonekit.segmenter("aligner").fit(batch)))
        results.append(np.concatenate([fitted(x.audio, x.transcript).boundaries for x in timed]))
    assert np.mean(np.abs(results[0] - results[1]) > 0.02) < 0.01


def test_a_long_pause_with_clicks_takes_no_phone(aligner, timed):
    one, other = timed[:2]
    pause = np.random.default_rng(0).normal(0, 0.001, 40 * 16_000)
    pause[100_000::150_000] = 0.9
    tier = aligner(
        joined(one.audio, pause, other.audio), transcript_of(one.tier.parent, other.tier.parent)
    )
    assert tier.excerpt(one.audio.duration, one.audio.duration + 40).labels == ("",)
    assert near(other.tier.parent, tier.parent.excerpt(one.audio.duration + 40, tier.end)) > 0.8
    assert tier.flags == ()


def test_a_held_vowel_keeps_its_length(aligner, timed):
    each = timed[0]
    vowel = next(x for x in each.tier if x.label == "ow")
    samples, middle = each.audio.samples, round((vowel.start + vowel.end) * 8000)
    around = samples[middle - 300 : middle + 300]
    period = 100 + np.correlate(around, around, "full")[699:850].argmax()
    held = np.tile(samples[middle : middle + period], 32_000 // period)
    tier = aligner(joined(samples[:middle], held, samples[middle:]), each.transcript)
    start, end, label = max(tier, key=lambda x: x.end - x.start)
    assert label == "OW1"
    assert (start, end) == pytest.approx((vowel.start, vowel.end + len(held) / 16_000), abs=0.05)


def test_an_omitted_sentence_is_named_and_the_rest_stays(aligner, timed):
    first, omitted, last = timed[:3]
    audio = joined(first.audio, omitted.audio, last.audio)
    tier = aligner(audio, transcript_of(first.tier.parent, last.tier.parent))
    start, end = first.audio.duration, audio.duration - last.audio.duration
    assert [flag.kind for flag in tier.flags] == ["untranscribed"]
    assert tier.flags[0][:2] == pytest.approx(start + omitted.tier.boundaries[[0, -1]], abs=0.1)
    assert near(last.tier.parent, tier.parent.excerpt(end, tier.end)) > 0.8


def test_words_never_said_are_named_and_wrong_ones_are_kept(aligner, timed):
    audio, words = timed[0].audio, timed[0].tier.parent
    right, doubled = (
        aligner(audio, timed[0].transcript),
        aligner(audio, transcript_of(words, words)),
    )
    assert [flag.kind for flag in doubled.flags] == ["unspoken"]
    assert near(words, doubled.parent) > 0.8
    wrong = aligner(audio, pronounce(["purple shoes vanish"]).transcripts[0])
    assert [x for x in wrong.parent.labels if x] == ["purple", "shoes", "vanish"]
    assert "mismatch" in [flag.kind for flag in wrong.flags]
    assert wrong.fit < doubled.fit < right.fit


def test_noise_is_blamed_on_the_audio(aligner, timed):
    samples = timed[0].audio.samples
    noise = np.random.default_rng(0).normal(0, 3 * samples.std(), len(samples))
    tier = aligner(joined(samples + noise), timed[0].transcript)
    assert [flag.kind for flag in tier.flags] == ["noisy"]


@pytest.mark.parametrize("deviation", [0, 0.1])
def test_silence_and_steady_noise_are_refused(aligner, timed, deviation):
    audio = joined(np.random.default_rng(0).normal(0, deviation, 48_000))
    with pytest.raises(PhonekitError, match="only silence or steady noise"):
        aligner(audio, timed[0].transcript)


def test_a_turn_too_short_for_its_words_still_has_them(aligner, timed):
    words = timed[0].transcript.words
    turns = [Stretch(0.1, 0.104, (), words[:1]), Stretch(0.2, np.inf, (), words[1:])]
    tier = aligner(timed[0].audio, Transcript.from_stretches(turns))
    assert list(tier.parent)[1] == (0.1, 0.104, words[0].text)


def moved(tier, seconds):
    times = tier.boundaries + seconds
    result = Tier.from_boundaries(times, tier.end, labels=tier.labels, name=tier.name)
    return replace(result, parent=tier.parent and moved(tier.parent, seconds))


@pytest.mark.parametrize("kind", ["phones", "words", "words without their phones", "one file"])
def test_corrections_teach_it_where_the_user_puts_boundaries(aligner, timed, kind):
    corrected = []
    for each in timed[1 : 2 if kind == "one file" else 7]:
        tier = aligner(each.audio, each.transcript)
        late = moved(tier, 0.028)
        forms = {
            "words": late.parent,
            "words without their phones": replace(tier, parent=late.parent),
        }
        corrected.append(replace(each, reference=forms.get(kind, late)))
    taught = phonekit.segmenter("aligner").fit([*corrected, *untimed(timed[7:])])
    held_out = taught.summary()["corrected"]
    assert held_out["before"] < 0.3 and held_out["after"] > 0.7
    before, after = (x(timed[0].audio, timed[0].transcript).parent for x in (aligner, taught))
    assert np.median(edge_errors(before, after)) > 0.012


def test_corrections_that_teach_nothing_are_not_used(timed):
    plain = phonekit.segmenter("aligner", adapt="file")
    agreed = [replace(x, reference=plain(x.audio, x.transcript)) for x in timed[:4]]
    taught = phonekit.segmenter("aligner", adapt="file").fit(agreed)
    assert taught.summary()["corrected"]["after"] == 1
    assert "not used" in taught.summary()["notes"][0]
    assert taught(timed[0].audio, timed[0].transcript).digest == agreed[0].tier.digest


@pytest.mark.parametrize("times", [True, False])
def test_a_classifier_with_states_can_take_the_networks_place(timed, times):
    loop = {"phone-loop": {"bigram_weight": 1, "insertion_penalty": 0}}
    phones = [replace(x, transcript=Transcript(x.tier.labels)) for x in timed]
    fitted = phonekit.segmenter("aligner", network=loop).fit(phones if times else untimed(phones))
    errors = boundary_errors(phones[0].tier, fitted(phones[0].audio, phones[0].transcript))
    assert np.mean(np.abs(errors) <= 0.025) > 0.75


def test_a_network_that_scores_no_phones_is_refused(timed):
    with pytest.raises(PhonekitError, match="scores no phones"):
        phonekit.segmenter("aligner", network="spectral-change")(
            timed[0].audio, timed[0].transcript
        )


def test_word_edges_are_counted_as_on_paper():
    # reference  |-- a --|---- cat ----|  |- sat -|
    # predicted   |-- A ---|-- cat. -----|
    reference = Tier.from_intervals("words", [(0, 1, "a"), (1, 2, "cat"), (2.5, 3, "sat")])
    predicted = Tier.from_intervals("words", [(0.01, 1.04, "A"), (1.04, 2.11, "cat.")])
    metric = WordEdges()
    assert metric.values(metric.count(reference, predicted)) == pytest.approx(
        {"word_within_25ms": 1 / 6, "word_within_50ms": 3 / 6, "word_error_ms": 50}
    )
    nothing = Tier.from_intervals("words", [(0, 3, "")])
    assert metric.values(metric.count(reference, nothing))["word_error_ms"] == 3000
