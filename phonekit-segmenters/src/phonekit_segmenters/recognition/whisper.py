"""Word recognition with Whisper (Radford et al. 2023), in windows that are cut at pauses."""

from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from phonekit import Component, PhonekitError, Recording, Tier, Turn, missing_extra, parallel
from phonekit_features import Device, from_hub, torch_device

_RATE = 16_000
_WINDOW_SECONDS = 30.0  # all that Whisper hears at once
_MARGIN_SECONDS = 0.3
_LONG_PAUSE_SECONDS = 3.0
"""Whisper makes up words in silence, so a pause this long always ends a window."""
_LEAST_PHONES = 2


class Whisper(Component):
    """Whisper's reading of a recording, as turns of text. Needs the extra `neural`.

    >>> audio = phonekit.read_audio("a.wav")
    >>> whisper = Whisper(model="openai/whisper-tiny")  # doctest: +SKIP
    >>> turns, language = whisper.turns(audio, phonekit.transcribe(audio))  # doctest: +SKIP
    """

    kind: ClassVar[str] = "recogniser"
    single_process: ClassVar[bool] = True  # one copy in memory, on all the threads

    model: Annotated[str, "A name on the Hugging Face hub, or a folder."] = (
        "openai/whisper-large-v3-turbo"
    )
    language: Annotated[str | None, "A code such as en. By default it is detected."] = None
    device: Device = "auto"

    def loaded(self) -> Self:
        """Fetch and load the model now, so that what is wrong with it shows before any work."""
        if not (find_spec("torch") and find_spec("transformers")):
            raise missing_extra("Recognising words", "neural")
        _, network = _whisper(self.model, self.device)
        if self.language and _languages(network):
            self._token(network)
        return self

    def turns(self, audio: Recording, phones: Tier) -> tuple[list[Turn], str]:
        """Return what was said in each window of speech, and the code of its language.

        Args:
            audio: A recording of any length and rate.
            phones: Its recognised phones, whose pauses are left out or cut at.
        """
        import torch

        torch.set_num_threads(parallel.threads())
        processor, network = _whisper(self.model, self.device)
        codes = {number: token for token, number in _languages(network).items()}
        turns, language = [], self._token(network) if self.language and codes else None
        for start, end in speech_windows(phones):
            samples = audio.excerpt(start, end).at(_RATE).loaded().samples
            heard = processor(
                samples, sampling_rate=_RATE, return_tensors="pt", return_attention_mask=True
            )
            with torch.inference_mode():
                features = heard.input_features.to(network.device)
                encoded = network.get_encoder()(features)
                if codes and language is None:  # once, so that it cannot change midway
                    language = codes[int(network.detect_language(encoder_outputs=encoded)[0])]
                task = {"language": language, "task": "transcribe"} if codes else {}
                tokens = network.generate(
                    encoder_outputs=encoded, attention_mask=heard.attention_mask, **task
                )
            text = processor.batch_decode(tokens, skip_special_tokens=True)[0]
            turns.append(Turn(text.strip(), start, end))
        return turns, (language or "en").strip("<|>")

    def _token(self, network: Any) -> str:
        from langcodes import Language, tag_is_valid

        code = str(self.language)
        token = f"<|{Language.get(code).language if tag_is_valid(code) else code}|>"
        if token not in _languages(network):
            known = ", ".join(sorted(each.strip("<|>") for each in _languages(network)))
            raise PhonekitError(f"Whisper knows no language '{self.language}'. It has: {known}.")
        return token


def speech_windows(phones: Tier) -> Iterator[tuple[float, float]]:
    """Yield the start and end in seconds of windows that hold all the speech and fit Whisper.

    A window that cannot take all that follows ends at the longest pause of its second half.

    >>> spoken = [(1.0, 1.5, "a"), (1.5, 2.0, "b"), (9.0, 9.5, "c"), (9.5, 10.0, "d")]
    >>> list(speech_windows(phonekit.Tier.from_intervals("phones", spoken)))
    [(0.7, 2.3), (8.7, 10.0)]
    """
    starts, ends = phones.starts[~phones.silent], phones.ends[~phones.silent]
    pauses = np.append(starts[1:] - ends[:-1], np.inf)  # after each phone
    margins = np.minimum(pauses / 2, _MARGIN_SECONDS)
    first = 0
    while first < len(starts):
        start = max(starts[first] - margins[first - 1], 0.0)
        stop = max(int(ends.searchsorted(start + _WINDOW_SECONDS - _MARGIN_SECONDS)), first + 1)
        long = np.flatnonzero(pauses[first:stop] >= _LONG_PAUSE_SECONDS)
        half = (first + stop) // 2
        last = first + long[0] if len(long) else half + pauses[half:stop].argmax()
        if last + 1 - first >= _LEAST_PHONES:
            yield float(start), float(min(ends[last] + margins[last], phones.end))
        first = int(last) + 1


def _languages(network: Any) -> dict[str, int]:
    """Return the number of each language's token. A model for English alone has none."""
    return network.generation_config.to_dict().get("lang_to_id") or {}


@cache
def _whisper(model: str, device: str) -> tuple[Any, Any]:
    network = from_hub("WhisperForConditionalGeneration", model, attn_implementation="sdpa")
    from transformers import logging

    logging.set_verbosity_error()  # `generate` warns of the arguments that it passes to itself
    return from_hub("WhisperProcessor", model), network.to(torch_device(device))
