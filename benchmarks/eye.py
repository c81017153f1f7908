"""The eye model against real time, from samples in memory to every frame's answers."""

import harness  # isort: skip

from dataclasses import replace

import phonekit
from phonekit.compose.pipeline import Pipeline
from phonekit_app.corpus.settings import CorpusSettings

RATE = 11_025
SYSTEM = {
    "features": ["wavelet-rms"],
    "items": {"frames": {"silence": False, "seconds_per_class": 5}},
    "classifier": {"eye": {"max_off": 3}},
}


def main():
    corpus = CorpusSettings().read(harness.data() / "arctic-bdl")
    utterances = [replace(each, audio=each.audio.loaded().at(RATE)) for each in corpus.utterances]
    seconds = sum(each.audio.duration for each in utterances)
    system = phonekit.build(Pipeline, SYSTEM)

    def read():
        for each in utterances:
            characters = system.features(each.audio).values
            system.classifier.accepts(characters)
            system.classifier.predict(characters)

    fitting = harness.best(lambda: system.fit(utterances))
    harness.report("Eye model: training, with 42 masks", fitting, "the audio", seconds)
    reading = harness.best(read)
    what = "Eye model: resampling, characters, acceptance and choice"
    harness.report(what, reading, "the audio", seconds, goal=1000)


if __name__ == "__main__":
    main()
