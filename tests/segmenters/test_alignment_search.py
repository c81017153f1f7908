"""The two passes on scores that are known, and the phonetic tables."""

import itertools

import numpy as np
import pytest

from phonekit import Grid, Pronunciation, Stretch, Transcript, Word
from phonekit_segmenters.alignment import refinement
from phonekit_segmenters.alignment.decoding import decoded
from phonekit_segmenters.alignment.duration_model import state_counts, stay_probabilities
from phonekit_segmenters.alignment.forward_backward import Row, boundary_posteriors
from phonekit_segmenters.alignment.mismatches import checked_tiers
from phonekit_segmenters.alignment.phone_tokens import Tokens
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.alignment.transcript_graph import Penalties
from phonekit_segmenters.phonetics import Notation, alphabet_of, unit_of


def test_posteriors_equal_the_sum_over_all_paths():
    frames, random = 9, np.random.default_rng(0)
    row = Row(np.array([0, 1, 2, 0, 1]), random.uniform(0.2, 0.8, 5), np.array([0, -1, 1, -1, 2]))
    scores, gains = -3 * random.random((frames, 3)), random.uniform(0.1, 2, frames)
    band = np.array([[0, 1], [0, 2], [0, 4], [0, 4], [1, 5], [1, 5], [1, 5], [2, 5], [4, 5]])
    expected, total = np.zeros((3, frames)), 0.0
    for moves in itertools.product([0, 1], repeat=frames - 1):
        path = np.cumsum([0, *moves])
        if ((band[:, 0] <= path) & (path < band[:, 1])).all():
            crossings = np.searchsorted(path, [2, 4])
            weight = np.where(moves, 1 - row.stay[path[:-1]], row.stay[path[:-1]]).prod()
            weight *= gains[crossings].prod() * np.exp(scores[range(9), row.columns[path]].sum())
            expected[[1, 2], crossings] += weight
            total += weight
    found = boundary_posteriors(scores, gains, row, band, np.zeros(3, int), frames)
    assert found == pytest.approx(expected / total, abs=1e-9)


def test_a_phone_has_its_mean_duration_and_a_narrow_spread():
    frames = np.array([20.0])
    (count,), (stay,) = state_counts(frames), stay_probabilities(frames, state_counts(frames))
    assert count / (1 - stay) == pytest.approx(20)
    assert np.sqrt(count * stay) / (1 - stay) / 20 == pytest.approx(0.35, abs=0.02)


class Heard(StateScores):
    """Each character is a tenth of a second of that phone, or of a pause if it is a dot."""

    most_states = 3

    def __init__(self, text):
        self.truth = np.repeat([x.strip(".") for x in text], 10)
        self.grid = Grid(len(self.truth), 0.01, 0.01, 0.005)

    def known(self, start, stop, units):
        right = self.truth[start:stop, None] == [unit.label for unit in units]
        return np.where(right, 0.0, -6.0)[:, :, None].repeat(3, axis=2)

    def best_speech(self, start, stop):
        return np.where(self.truth[start:stop] == "", -6.0, 0.0)

    def any_speech(self, start, stop, scores):
        return self.best_speech(start, stop) - 2


def words(text):
    """A word is its own phones; `a/b` has two pronunciations, `?` none, and `(a)` is optional."""
    return tuple(
        Word(
            each,
            tuple(Pronunciation(tuple(x)) for x in each.strip("()").split("/") if x != "?"),
            each.startswith("("),
        )
        for each in text.split()
    )


def aligned(heard, transcript):
    if isinstance(transcript, str):
        transcript = Transcript.from_words(words(transcript))
    scores = Heard(heard)
    penalties = Penalties(pause=4, phone_pause=9, omission=30, skip=30)
    rough = decoded(scores, transcript, len(heard) / 10, Notation("ipa"), penalties)
    return checked_tiers(refinement.refined(rough, scores, reach=0.05), scores, transcript)


def drawn(tier):
    """The labelled intervals, with their times in tenths of a second."""
    return " ".join(f"{x.label}:{10 * x.start:.0f}-{10 * x.end:.0f}" for x in tier if x.label)


@pytest.mark.parametrize(
    ("heard", "text", "expected"),
    [
        (".mas..lo.", "mas lo", "mas:1-4 lo:6-8"),
        ("maslo", "mas (ni) lo", "mas:0-3 lo:3-5"),
        ("masnilo", "mas (ni) lo", "mas:0-3 (ni):3-5 lo:5-7"),
        ("masfufulo", "mas ? lo", "mas:0-3 ?:3-7 lo:7-9"),
        ("m" + "a" * 30 + "s", "mas", "mas:0-32"),
        ("ma" + "." * 700 + "lo", "ma lo", "ma:0-2 lo:702-704"),
    ],
)
def test_words_go_where_they_are_heard(heard, text, expected):
    tier = aligned(heard, text)
    assert drawn(tier.parent) == expected
    assert tier.flags == ()
    assert tier.fit > 0.9


def test_the_audio_chooses_a_pronunciation():
    assert drawn(aligned("misma", "mas/mis ma/mi")) == "m:0-1 i:1-2 s:2-3 m:3-4 a:4-5"


def test_omitted_speech_is_one_pause_and_is_named():
    tier = aligned("mas.fufu.fufufu.lo", "mas lo")
    assert tier.parent.labels == ("mas", "", "lo")
    assert drawn(tier.parent) == "mas:0-3 lo:16-18"
    ((start, end, kind, _),) = tier.flags
    assert (start, end) == pytest.approx((0.4, 1.5), abs=0.01)
    assert kind == "untranscribed"
    assert tier.fit < 0.4


@pytest.mark.parametrize("count", [3, 400])
def test_words_never_said_are_left_out_and_named(count):
    tier = aligned("mas" + "lo.ne." * 200, "mas " + "fufi " * count + "lo ne " * 200)
    assert drawn(tier.parent).startswith("mas:0-3 lo:3-5 ne:6-8 lo:9-11")
    ((start, _, kind, text),) = tier.flags
    assert (round(start, 1), kind) == (0.3, "unspoken")
    assert text.startswith("fufi fufi fufi")


def test_wrong_phones_all_stay_and_are_flagged():
    tier = aligned("mafifififufulo", Transcript(tuple("masesesesoselo")))
    assert "".join(tier.labels) == "masesesesoselo"
    assert "mismatch" in [flag.kind for flag in tier.flags]


def test_exact_turns_hold_their_words_and_rough_ones_let_them_move():
    heard, said = "fufufufufu.mas.lo...fufufufufu", words("mas lo")
    for start, end, exact in [(1.0, 1.9, True), (1.6, 2.5, False)]:
        tier = aligned(heard, Transcript.from_stretches([Stretch(start, end, (), said, exact)]))
        assert drawn(tier.parent) == "mas:11-14 lo:15-17"
        assert tier.flags == ()


def test_a_cue_past_the_end_of_the_audio_is_unspoken():
    cues = [Stretch(0.0, 0.5, (), words("mas"), False), Stretch(9.0, 9.5, (), words("lo"), False)]
    tier = aligned(".mas.", Transcript.from_stretches(cues))
    assert drawn(tier.parent) == "mas:1-4"
    assert [flag[2:] for flag in tier.flags] == [("unspoken", "lo")]


def test_windows_find_what_one_pass_finds(monkeypatch):
    heard = "mas.lo" * 20
    whole = aligned(heard, "mas lo " * 20)
    monkeypatch.setattr(refinement, "_WINDOW", 150)
    monkeypatch.setattr(refinement, "_CONTEXT", 30)
    assert aligned(heard, "mas lo " * 20).boundaries == pytest.approx(whole.boundaries, abs=1e-6)
    assert whole.boundaries == pytest.approx(np.arange(1, 120) / 10, abs=0.001)
    assert whole.confidences.min() > 0.8


def test_there_is_a_path_however_tight_and_wrong_the_transcript():
    tier = aligned("u" * 600, Transcript(tuple("mas" * 1000)))
    assert len(tier) == 3000
    assert (tier.ends > tier.starts).all()


@pytest.mark.parametrize(
    ("symbols", "alphabet"),
    [
        ("h# sh iy hv ae dcl d", "timit"),
        ("SIL HH AH0 L OW1", "arpabet"),
        ("? a p f @ l", "x-sampa"),
        ("d aI N", "x-sampa"),
        ("p a y ʃ", "ipa"),
        ("m a ng o s i", "ipa"),
    ],
)
def test_alphabets_are_told_apart(symbols, alphabet):
    assert alphabet_of(symbols.split()) == alphabet


@pytest.mark.parametrize(
    ("ipa", "arpabet", "sampa", "manner"),
    [
        ("ʃ", "SH", "S", "sibilant"),
        ("d͡ʒ", "jh", "dZ", "voiced affricate"),
        ("aɪ", "AY1", "aI", "vowel"),
        ("ɹ", "r", "r\\", "glide"),
        ("ŋ", "ng", "N", "nasal"),
    ],
)
def test_a_phone_is_the_same_in_each_alphabet(ipa, arpabet, sampa, manner):
    units = unit_of(ipa, "ipa"), unit_of(arpabet, "arpabet"), unit_of(sampa, "sampa")
    assert {unit.manner for unit in units} == {manner}
    assert len({unit.traits - {f"label {unit.label}"} for unit in units}) == 1


def test_a_stop_after_a_pause_is_only_its_release():
    manners = [unit.manner for unit in Notation("ipa").units(["t", "a", "t", "sil", "k", "§"])]
    assert manners == ["release", "vowel", "stop", "pause", "release", "unknown"]


def test_an_unheard_phone_takes_after_those_like_it():
    units, codes = [unit_of(x, "ipa") for x in "sam"], np.arange(60) % 3
    X = np.random.default_rng(0).normal(5 * np.eye(3)[codes.repeat(12)]).astype(np.float32)
    models = TiedModels()
    models.fit(Tokens([units[code] for code in codes], X, np.full(60, 12), 0.005))
    unheard = [unit_of(x, "ipa") for x in "ʃoŋ"]
    assert models.scores(5 * np.eye(3, dtype="f"), unheard).mean(2).argmax(1).tolist() == [0, 1, 2]
    assert models.seconds(unheard) == pytest.approx(0.06, abs=0.02)
