"""The acoustic model's state posteriors as a front end."""

from typing import Annotated, ClassVar

import numpy as np

from phonekit import Audio, Frames, FrontEnd, Grid, Recording, Segmenter, nested
from phonekit_segmenters.boundaries.spectrogram import spectrogram
from phonekit_segmenters.network.acoustic_model import FLOOR, Posteriors, required_acoustic_model
from phonekit_segmenters.network.inputs import step_grid


class Posteriorgram(FrontEnd):
    """The log probability of non-speech and of each phone state every 10 ms, by the network."""

    rate: ClassVar[int] = spectrogram.rate
    network: Annotated[Segmenter, "The acoustic model."] = nested("model")

    @property
    def context_ms(self) -> float:
        return 1980.0  # with a frame's own window, a whole number of the network's 40 ms steps

    def grid(self, audio: Recording) -> Grid:
        return step_grid(spectrogram.grid(audio))

    def compute(self, chunk: Audio) -> Frames:
        frames = required_acoustic_model(self.network).posteriors(chunk).loaded()
        return Frames(np.log(Posteriors(frames.values).states + FLOOR), frames.grid)
