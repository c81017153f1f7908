"""A saved segmenter as a part of a recipe."""

import io
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from phonekit.data import Frames, Recording, Tier, Transcript, file_digest
from phonekit.errors import PhonekitError
from phonekit.kinds import CurveSegmenter, Segmenter
from phonekit.models.model import Model, read_model
from phonekit.plugins.registry import registry
from phonekit.recipe.layers import locate


class Pretrained(CurveSegmenter):
    """A segmenter or an aligner from a model file. A model that holds it keeps a copy.

    >>> Pretrained(settings={"sensitivity": 0.8}).needs_transcript
    False
    """

    file: Annotated[Path | None, "The model; by default the one of `phonekit segment`."] = None
    settings: Annotated[dict[str, Any], "Its settings to change."] = field(default_factory=dict)

    @cached_property
    def model(self) -> Model:
        """The model, loaded on first use."""
        saved = io.BytesIO(self.get_state()["saved_"])
        model = read_model(saved, self.file or "The default model", [self.settings])
        if not isinstance(model.system, Segmenter):
            raise PhonekitError(f"{self.file} holds a classifier, and a segmenter is needed.")
        return model

    @property
    def needs_transcript(self) -> bool:
        return bool(self.model.system.needs_transcript)

    def segment(self, audio: Recording) -> Tier:
        return self._tier(audio, None)

    def _tier(self, audio: Recording, transcript: Transcript | None) -> Tier:
        tier: Tier = self.model.system(audio.at(self.model.rate), transcript)
        return tier

    def curve(self, audio: Recording) -> Frames:
        if not isinstance(self.model.system, CurveSegmenter):
            raise PhonekitError(f"The segmenter in {self.file} gives no curve of evidence.")
        return self.model.system.curve(audio.at(self.model.rate))

    def get_state(self) -> dict[str, Any]:
        return super().get_state() or {"saved_": self._path().read_bytes()}

    def fingerprint(self) -> object:
        return None if super().get_state() else file_digest(self._path())

    def _path(self) -> Path:
        return locate(self.file or registry().default("segment model"), "model")
