import pickle
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from synthetic_speech import speech, tone

from phonekit import Audio, build
from phonekit.data.tier import Tier
from phonekit.data.transcript import Stretch, Transcript
from phonekit.data.utterance import Utterance
from phonekit.kinds.corpus_step import CorpusStep
from phonekit_app.formats.audio import AudioFile


def utterance(audio, name="a"):
    tier = Tier.from_boundaries([audio.duration / 2], audio.duration, labels="xy")
    return Utterance(name, "speaker", audio, tier, (tier,))


@pytest.mark.parametrize("rate", [11025, 16000])
def test_speed_moves_pitch_and_times_together(rate):
    samples = tone(1000, 1, rate).samples * (np.arange(rate) >= rate / 2)
    original = replace(
        utterance(Audio(samples, rate)),
        transcript=Transcript(("y",), (Stretch(0.5, 1, ("y",)),)),
        unlabelled=((0.25, 0.5),),
    )
    slow, same, fast = build(CorpusStep, "speed")([original])
    assert same is original
    assert (slow.id, fast.id, fast.speaker) == ("a@speed0.9", "a@speed1.1", "speaker")
    for changed, factor in ((slow, 0.9), (fast, 1.1)):
        audio, middle = changed.audio.loaded(), pytest.approx(0.5 / factor, abs=5e-4)
        assert audio.rate == rate
        assert np.abs(np.fft.rfft(audio.samples, 2 * rate)).argmax() == 2000 * factor
        assert np.argmax(np.abs(audio.samples) > 0.3) / rate == middle
        assert changed.tier.boundaries.tolist() == changed.tiers[0].boundaries.tolist() == [middle]
        assert changed.transcript.stretches[0].start == changed.unlabelled[0][1] == middle
        assert changed.tier.ends[-1] == changed.tier.end == audio.duration


def test_speed_reads_by_range_without_drift():
    (fast,) = build(CorpusStep, {"speed": [1.07]})([utterance(speech(3, 22050))])
    whole = fast.audio.loaded().samples
    np.testing.assert_allclose(fast.audio.read(50001, 52000), whole[50001:52000], atol=1e-5)


@pytest.mark.parametrize("recipe", ["speed", {"copies": [["reverb", "noise"], ["telephone"]]}])
def test_the_audio_stays_lazy_and_each_version_has_its_own_digest(tmp_path, recipe):
    soundfile.write(tmp_path / "a.wav", speech(2).samples, 16000)
    versions = build(CorpusStep, recipe)([utterance(AudioFile(tmp_path / "a.wav"))])
    assert len({each.audio.digest for each in versions}) == len(versions) == 3
    for each in versions:
        samples, pickled = each.audio.loaded().samples, pickle.dumps(each.audio)
        assert len(pickled) < 20000
        assert np.array_equal(pickle.loads(pickled).loaded().samples, samples)


def test_copies_stand_beside_the_originals_and_apply_their_steps_in_order():
    original = utterance(Audio([4.0, 4, 4, 4], 8000))
    recipe = {"copies": [[{"preemphasis": 1}, "unit-power"], ["unit-power"]]}
    versions = build(CorpusStep, recipe)([original])
    assert {each.id: each.audio.loaded().samples.tolist() for each in versions} == {
        "a": [4, 4, 4, 4],
        "a@copy1": [2, 0, 0, 0],
        "a@copy2": [1, 1, 1, 1],
    }
    assert all(each.reference is original.reference for each in versions)


def test_a_substitute_keeps_the_id_and_passes_on_its_steps_notes():
    step = build(CorpusStep, {"copies": {"steps": [["telephone"]], "keep": False}})
    original = utterance(speech())
    (copy,) = step([original])
    assert copy.id == "a"
    assert not np.allclose(copy.audio.loaded().samples, original.audio.samples, atol=0.01)
    assert "simulated" in step.summary()["notes"][0]


def test_copies_differ_from_each_other_and_follow_the_seed():
    def samples(seed):
        step = build(CorpusStep, {"copies": [["noise"], ["noise"]]}, seed=seed)
        return [each.audio.loaded().samples.tobytes() for each in step([utterance(speech())])[1:]]

    assert samples(0) == samples(0)
    assert len({*samples(0), *samples(1)}) == 4
