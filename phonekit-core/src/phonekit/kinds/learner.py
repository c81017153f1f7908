"""Components that others hold and that may have to learn from speech first."""

from collections.abc import Sequence

from phonekit.data import Utterance
from phonekit.kinds.component import Component


class Learner(Component):
    """What a chain, a pipeline and a segmenter share, so that their holder can fit any of them."""

    @property
    def learns(self) -> bool:
        """Whether it must be fitted before it is used."""
        raise NotImplementedError

    def check_can_learn(self) -> None:
        """Raise `PhonekitError` if fitting is bound to fail, as without an extra."""

    def learn_from(self, utterances: Sequence[Utterance]) -> None:
        """Fit it on training utterances."""
        raise NotImplementedError


def untrained_parts(holder: Component) -> list[Learner]:
    """Return the parts that a component holds directly and that must be fitted."""
    return [part for _, part in holder.parts() if isinstance(part, Learner) and part.learns]
