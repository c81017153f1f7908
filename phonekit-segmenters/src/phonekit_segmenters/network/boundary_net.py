"""The boundary network as a segmenter."""

from collections.abc import Sequence
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from annotated_types import Ge, Interval

from phonekit import (
    BLOCK_SECONDS,
    Array,
    BlockStream,
    Chain,
    CurveSegmenter,
    FloatArray,
    Frames,
    FrameStream,
    PhonekitError,
    Pretrained,
    Recording,
    Tier,
    Utterance,
    missing_extra,
    parallel,
)
from phonekit_features import Device, torch_device
from phonekit_segmenters.boundaries.activity import (
    ACTIVITY_REACH,
    active_frames,
    gated,
    noise_floor,
)
from phonekit_segmenters.boundaries.held_out import hold_out
from phonekit_segmenters.boundaries.peaks import Peaks, Sensitivity, find_peaks, pick_peaks
from phonekit_segmenters.boundaries.spectrogram import spectrogram
from phonekit_segmenters.boundaries.thresholds import best_threshold
from phonekit_segmenters.boundaries.wide_peaks import split_wide_peaks
from phonekit_segmenters.network.runtime import Runtime

_USUAL_THRESHOLD = 0.2
_CURVE_POINTS = 100
_HELD_SECONDS = 600.0  # more would add nothing to one number
_HANGOVER = 40  # frames; the network has learned to be quiet in noise


class BoundaryNet(CurveSegmenter):
    """A convolutional network that learns boundaries alone. Fitting needs the extra `neural`."""

    _scores_phones: ClassVar[bool] = False

    sensitivity: Sensitivity = 0.5
    features: Annotated[
        Chain | None, "Further features to read beside the spectrogram, such as wav2vec2."
    ] = None
    pretrained: Annotated[bool, "Fine-tune trained weights, and do not start from scratch."] = True
    start: Annotated[
        Path | None, "The model whose network to fine-tune; by default the shipped one."
    ] = None
    steps: Annotated[int, Ge(1), "Training steps."] = 400
    batch_size: Annotated[int, Interval(ge=1, le=1024), "Crops of 2.56 s in each step."] = 8
    learning_rate: Annotated[float, Interval(gt=0, le=1), "The optimiser's highest rate."] = 0.003
    muon: Annotated[
        bool, "Train the hidden layers by Muon and not AdamW, which suits a start from scratch."
    ] = False
    dropout: Annotated[float, Interval(ge=0, le=0.9), "The share of channels dropped."] = 0.1
    tempo: Annotated[
        float, Interval(ge=1, le=2), "Train on speech up to this many times faster or slower."
    ] = 1.2
    augment: Annotated[
        bool, "Train on the spectrogram with simulated voices, rooms, channels and noise."
    ] = True
    bfloat16: Annotated[
        bool, "Train in 16 bits: twice as fast on a CPU that has them, and far slower on others."
    ] = False
    device: Device = "auto"
    held_out: Annotated[
        float,
        Interval(ge=0, le=0.5),
        "The share of the training speech that sets the threshold. With 0, all of it trains.",
    ] = 0.1
    threshold: Annotated[
        Annotated[float, Interval(gt=0, lt=1)] | None,
        "The peak strength that has confidence 0.5. By default the best on the held-out share.",
    ] = None
    pair_ms: Annotated[
        Annotated[float, Interval(gt=0, le=80)] | None,
        "A peak with more area than this is two close boundaries; one alone has 19. null: none is.",
    ] = None
    seed: Annotated[int, Ge(0), "For the held-out part, the first weights and the crops."] = 0

    def __post_init__(self) -> None:
        if self.start and not self.pretrained:
            raise PhonekitError("'start' names weights that 'pretrained: false' refuses. Drop one.")

    def check_can_learn(self) -> None:
        if not (find_spec("torch") and find_spec("onnx")):
            raise missing_extra("Training a network", "neural")

    def fit(self, utterances: Sequence[Utterance]) -> Self:
        self.check_can_learn()
        from phonekit_segmenters.network import examples, export, training

        start: dict[str, Array] = {}
        acoustic = self._scores_phones
        if self.pretrained:
            first = self._starting_point()
            start = first.get_state().get("weights_") or export.weights_of(first.graph_)
            acoustic = first._runtime.acoustic
        kept, held = hold_out(
            utterances, share=self.held_out, seconds=_HELD_SECONDS, seed=self.seed
        )
        if not any(len(each.tier.boundaries) for each in kept):
            raise PhonekitError("The training labels hold no boundary. Check the corpus's tier.")
        if self.features:
            self.features.fit([each.audio for each in kept])
        seconds = [each.audio.duration for each in kept]
        example = partial(examples.example, self.features, self._phones(utterances))
        trained = training.train(
            parallel.map(example, kept, seconds=seconds, title="Features"),
            start=start,
            acoustic=acoustic,
            steps=self.steps,
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            muon=self.muon,
            dropout=self.dropout,
            tempo=self.tempo,
            augment=self.augment,
            bfloat16=self.bfloat16,
            device=torch_device(self.device),
            seed=self.seed,
        )
        self.graph_: bytes = trained.graph
        self.weights_, self.priors_ = trained.weights, trained.priors
        self.clear_cached()
        parts = np.array_split(trained.losses, min(self.steps, _CURVE_POINTS))
        self.losses_ = [round(float(part.mean()), 4) for part in parts]
        self.threshold_: float = _USUAL_THRESHOLD
        self.held_out_f1_: float | None = None
        if held:
            curves = (self.curve(each.audio) for each in held)
            self.threshold_, self.held_out_f1_ = best_threshold(
                [each.tier.boundaries for each in held],
                [self._with_pairs(find_peaks(curve), curve) for curve in curves],
            )
        return self

    def curve(self, audio: Recording) -> Frames:
        """Return the probability of a boundary every 5 ms; zero where the energy gate is shut."""
        power, extra = self._inputs(audio)

        def block(start: int, stop: int) -> FloatArray:
            first = max(start - ACTIVITY_REACH, 0)
            around = power.chunk(first, stop + ACTIVITY_REACH).values
            active = active_frames(around, noise_floor(around), hangover=_HANGOVER)
            gate = gated(np.ones(len(around), np.float32), active)[start - first : stop - first]
            return self._runtime.block(power, extra, start, stop)[0][:, :1] * gate[:, None]

        return BlockStream(power.grid, BLOCK_SECONDS, block).loaded()

    def segment(self, audio: Recording) -> Tier:
        curve, threshold = self.curve(audio), self.threshold or self.threshold_
        peaks = pick_peaks(curve, threshold=threshold, sensitivity=self.sensitivity)
        return self._with_pairs(peaks, curve).tier(audio.duration)

    def summary(self) -> dict[str, Any]:
        summary = {"held_out_threshold": self.threshold_, "curves": {"loss": self.losses_}}
        if self.held_out_f1_ is not None:
            return summary | {"held_out_f1": self.held_out_f1_}
        note = "There was too little speech to hold any out, so the threshold is a usual one."
        return summary | {"notes": [note]} if self.held_out else summary

    def _with_pairs(self, peaks: Peaks, curve: Frames) -> Peaks:
        if self.pair_ms is None:
            return peaks
        return split_wide_peaks(peaks, curve, area=self.pair_ms / 1000)

    def _phones(self, utterances: Sequence[Utterance]) -> dict[str, str]:
        """Return the IPA for each label whose sound is to be learned: here none."""
        return {}

    def _inputs(
        self, audio: Recording, power: FrameStream | None = None
    ) -> tuple[FrameStream, FrameStream | None]:
        extra = None if self.features is None else self.features.bounded(audio)
        return power or spectrogram.stream(audio), extra

    @cached_property
    def _runtime(self) -> Runtime:
        if not self.get_state():
            raise PhonekitError(
                "This network is not trained. Train it, or use the shipped one: "
                "'phonekit segment' without --model, or phonekit.segmenter() without a name."
            )
        return Runtime(self.graph_)

    def _starting_point(self) -> "BoundaryNet":
        system = Pretrained(file=self.start).model.system
        if not isinstance(system, type(self) if self._scores_phones else BoundaryNet):
            wanted = "acoustic-net" if self._scores_phones else "boundary-net"
            raise PhonekitError(f"{self.start} holds no {wanted}. Change 'start'.")
        return system
