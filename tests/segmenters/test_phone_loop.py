import tracemalloc

import numpy as np
import pytest

import phonekit
from phonekit.data.audio import Audio
from phonekit.data.tier import Tier
from phonekit.data.utterance import Utterance
from phonekit.errors import PhonekitError
from phonekit_classifiers.hmm import topology
from phonekit_segmenters.alignment.graph import phone_loop
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.recognition.bigram import log_bigram
from phonekit_segmenters.recognition.grammar_weights import best_weights

RATE = 8000
PITCHES = {"": 0, "low": 400, "mid": 1200, "high": 2800}
FEATURES = [{"mfcc": {"order": 6, "bands": 12}}]


def melody(seed, notes=8, speaker=None):
    """Tones between two pauses, each unlike the one before."""
    rng = np.random.default_rng(seed)
    tones = np.array(["low", "mid", "high"])[np.cumsum(rng.integers(1, 3, notes)) % 3]
    labels, lengths = ["", *tones, ""], rng.integers(800, 1600, notes + 2)
    hz = np.repeat([PITCHES[label] for label in labels], lengths)
    samples = np.sin(2 * np.pi * hz * np.arange(len(hz)) / RATE) + rng.normal(0, 0.01, len(hz))
    edges = np.cumsum(lengths) / RATE
    tier = Tier.from_boundaries(edges[:-1], edges[-1], labels=labels, name="tones")
    return Utterance(f"u{seed}", speaker, Audio(samples / 2, RATE), tier)


def loop(items="segments", classifier="hmm", **settings):
    pipeline = {"features": FEATURES, "items": items, "classifier": classifier}
    return phonekit.segmenter("phone-loop", pipeline=pipeline, **settings)


@pytest.fixture(scope="module")
def fitted():
    return loop().fit([melody(seed) for seed in range(12)])


def textbook_viterbi(scores, transitions, grammar):
    """Over one flat matrix of all states, with a full table of back pointers."""
    frames, classes, states = scores.shape
    enter, leave = transitions[:, -1, :-1].ravel(), transitions[:, :-1, -1].ravel()
    owner = np.repeat(range(classes), states)
    across = leave[:, None] + grammar[np.ix_(owner, owner)] + enter
    within = np.full_like(across, -np.inf)
    for c in range(classes):
        within[np.ix_(owner == c, owner == c)] = transitions[c, :-1, :-1]
    best, pointers = grammar[-1, owner] + enter + scores[0].ravel(), []
    for frame in scores[1:]:
        candidates = best[:, None] + np.maximum(across, within)
        pointers.append(candidates.argmax(axis=0))
        best = candidates.max(axis=0) + frame.ravel()
    state, found = (best + leave + grammar[owner, -1]).argmax(), []
    for t in range(frames - 1, 0, -1):
        before = pointers[t - 1][state]
        if across[before, state] > within[before, state]:
            found.append((owner[state], t))
        state = before
    return [(owner[state], 0), *found[::-1]]


def random_loop(rng, classes, states):
    allowed = topology.left_to_right(states, skip=True)
    counts = rng.random((classes, states + 1, states + 1)) * 9
    chains = [topology.transition_probabilities(each, allowed) for each in counts]
    return topology.logarithm(np.array(chains)), rng.normal(-1, 2, (classes + 1, classes + 1))


@pytest.mark.parametrize("states", [1, 3, 4])
@pytest.mark.parametrize("blocks", [1, 7, 300])
def test_the_search_equals_the_textbook_in_any_blocks(states, blocks):
    rng = np.random.default_rng(states)
    scores = rng.normal(0, 3, (300, 5, states)).astype(np.float32)
    network = random_loop(rng, 5, states)
    found = best_path(phone_loop(*network), np.array_split(scores.reshape(300, -1), blocks))
    assert list(zip(*found, strict=True)) == textbook_viterbi(scores, *network)


def test_the_search_of_an_hour_holds_its_result_and_one_block():
    rng = np.random.default_rng(0)
    network = random_loop(rng, 39, 3)
    block = np.repeat(rng.normal(0, 3, (375, 39 * 3)), 8, axis=0).astype(np.float32)
    best_path(phone_loop(*network), [block])
    tracemalloc.start()
    _, starts = best_path(phone_loop(*network), [block] * 120)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert starts[-1] > 359_000
    assert peak < 20e6  # a back pointer for each frame and state would be 42 MB even as a byte


def test_witten_bell_on_paper():
    # a b a, from start to end. The unigram with one added is (3, 2, 2) / 7.
    probabilities = np.exp(log_bigram([["a", "b", "unknown", "a"]], ["a", "b"]))
    expected = [[6 / 28, 11 / 28, 11 / 28], [10 / 14, 2 / 14, 2 / 14], [10 / 14, 2 / 14, 2 / 14]]
    assert probabilities == pytest.approx(np.array(expected))


def test_tuning_finds_the_floor_of_a_valley_and_keeps_what_is_given():
    def error(weight, penalty):
        return 0.1 + np.log2(weight / 32) ** 2 + (penalty - 2) ** 2 / 9

    assert best_weights(error, weight=None, penalty=None) == (32, 2)
    assert best_weights(error, weight=3.0, penalty=None) == (3, 2)
    assert best_weights(error, weight=None, penalty=0.0) == (32, 0)


@pytest.mark.parametrize(
    ("items", "classifier"),
    [
        ("segments", "hmm"),
        ("frames", "hmm"),
        ("frames", "logistic"),
        ("segments", {"pool": {"classifier": "logistic", "method": "vote"}}),
    ],
)
def test_it_labels_and_times_new_audio(items, classifier):
    recogniser, new = loop(items, classifier).fit([melody(seed) for seed in range(12)]), melody(99)
    tier = recogniser(new.audio)
    assert (tier.name, tier.labels) == ("tones", new.tier.labels)
    assert tier.boundaries == pytest.approx(new.tier.boundaries, abs=0.02)


def test_a_recording_of_several_blocks(fitted):
    long = melody(99, notes=450)
    assert long.audio.duration > 60
    tier = fitted(long.audio)
    assert tier.labels == long.tier.labels
    assert tier.boundaries == pytest.approx(long.tier.boundaries, abs=0.025)


@pytest.mark.parametrize("samples", [np.zeros(40), np.zeros(2 * RATE), np.full(2 * RATE, 0.3)])
def test_no_speech_is_one_silence(fitted, samples):
    assert fitted(Audio(samples, RATE)).labels == ("",)


def test_a_pause_is_one_interval_even_where_more_labels_are_rewarded():
    recogniser = loop(bigram_weight=50, insertion_penalty=-10).fit([melody(0), melody(1)])
    hiss = np.random.default_rng(0).normal(0, 0.005, 4 * RATE)
    assert recogniser(Audio(hiss, RATE)).labels == ("",)


def test_given_weights_are_used_and_not_tuned():
    recogniser = loop(bigram_weight=1e4, insertion_penalty=1e3, gate=False).fit([melody(0)])
    assert recogniser.summary() == {}
    assert len(recogniser(melody(1).audio)) == 1


def test_one_recording_is_tuned_on_itself_and_says_so(fitted):
    assert "too few recordings" in loop().fit([melody(0)]).summary()["notes"][0]
    assert not fitted.summary()["notes"]


@pytest.mark.parametrize(
    ("items", "classifier", "cure"),
    [
        ("segments", "knn", "items: frames"),
        ("boundary-frames", "knn", "tier's own labels"),
        ({"segments": {"silence": False}}, "hmm", "with silence"),
        ({"segments": {"non_words": True}}, "hmm", "without non-words"),
        ({"segments": {"context_ms": 20}}, "hmm", "Remove 'context_ms'"),
    ],
)
def test_a_pipeline_that_cannot_recognise_is_refused_before_any_fit(items, classifier, cure):
    with pytest.raises(PhonekitError, match=cure):
        loop(items, classifier)
