"""The base of transforms that learn from training frames and then map each frame alone."""

from phonekit import FloatArray, Frames, PhonekitError, Transform


class Learned(Transform):
    """Subtract `offset_` from a frame, then map it. Define `fit` and `mapped`."""

    @property
    def context_frames(self) -> int:
        return 0

    def mapped(self, centred: FloatArray) -> FloatArray:
        """Return the output for frames from which `offset_` has been subtracted."""
        raise NotImplementedError

    def compute(self, chunk: Frames) -> FloatArray:
        if (offset := self.get_state().get("offset_")) is None:
            raise PhonekitError(
                f"The {self.title} learns from training data. Fit it, or use a trained model."
            )
        return self.mapped(chunk.values - offset)
