"""Models from the Hugging Face hub or a folder, without telemetry, pickles or remote code."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from phonekit import PhonekitError


def from_hub(loader: str, model: str, **options: Any) -> Any:
    """Return a pretrained model, or its configuration or processor. Needs the extra `neural`.

    The hub is told which files are wanted and the libraries' versions, and nothing else. Weights
    are read from safetensors only, and no code is fetched.

    Args:
        loader: The class of `transformers` that loads it, such as "AutoModelForCTC",
            "AutoProcessor" or "AutoConfig".
        model: A name on the hub, or a folder.
        options: Passed on to that class's `from_pretrained`.

    Returns:
        What `from_pretrained` returns. A model is in float32 on the CPU, in evaluation mode.

    Raises:
        PhonekitError: If it cannot be found or read.

    >>> from_hub("AutoConfig", "facebook/wav2vec2-base-960h").hidden_size  # doctest: +SKIP
    768
    """
    with _hub_access(model) as source:
        import transformers

        kind = getattr(transformers, loader)
        if loader.startswith("AutoModel") or issubclass(kind, transformers.PreTrainedModel):
            # If the attention were left open, a configuration could name a kernel to fetch.
            safe = {"use_safetensors": True, "attn_implementation": "eager", "dtype": "float32"}
            options = safe | options
        return kind.from_pretrained(source, trust_remote_code=False, **options)


@cache
def hub_file(model: str, name: str) -> Path | None:
    """Return the local path of one of a model's files, or None if the model has no such file."""
    with _hub_access(model) as source:
        from transformers.utils import cached_file

        path = cached_file(source, name, _raise_exceptions_for_missing_entries=False)
        return Path(path) if path else None


@contextmanager
def _hub_access(model: str) -> Iterator[str]:
    """Switch telemetry off, mute reports of unused weights, and yield the name or folder."""
    os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_XET_TELEMETRY_ENABLED": "0"}
    from huggingface_hub import constants
    from transformers.utils import hub, logging

    constants.HF_HUB_DISABLE_TELEMETRY = True  # it may have read the environment already
    hub.SESSION_ID = "none"  # a random id that is sent even with telemetry off
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    folder = Path(model).expanduser()
    try:
        yield str(folder) if folder.is_dir() else model
    except (OSError, ValueError) as error:
        raise PhonekitError(
            f"Cannot load the model '{model}': {str(error).splitlines()[0]} Give a hub name or a "
            "folder with config.json and model.safetensors; pickles and remote code are not loaded."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
