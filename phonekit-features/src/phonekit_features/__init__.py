"""Signal steps, front ends, transforms and the corpus steps that change audio.

`__init__.pyi` lists the public names, which are imported on first use.
"""

import lazy_loader

from phonekit import Classes, hookimpl

# No `__dir__`: pluggy reads every name that `dir` gives, which would import them all.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def phonekit_features() -> Classes:
    return {
        "unit-power": f"{__name__}.signal.level:UnitPower",
        "preemphasis": f"{__name__}.signal.preemphasis:Preemphasis",
        "noise": f"{__name__}.signal.noise:Noise",
        "telephone": f"{__name__}.signal.telephone:Telephone",
        "reverb": f"{__name__}.signal.reverb:Reverb",
        "log-mel": f"{__name__}.mel:LogMel",
        "mfcc": f"{__name__}.mel:Mfcc",
        "lpcc": f"{__name__}.lpcc:Lpcc",
        "plp": f"{__name__}.plp:Plp",
        "wp-erb": f"{__name__}.wp_erb:WpErb",
        "wavelet-rms": f"{__name__}.wavelet_rms:WaveletRms",
        "wav2vec2": f"{__name__}.wav2vec2:Wav2Vec2",
        "stack": f"{__name__}.stack:Stack",
        "pitch": f"{__name__}.acoustics.pitch:Pitch",
        "formants": f"{__name__}.acoustics.formants:Formants",
        "intensity": f"{__name__}.acoustics.intensity:Intensity",
        "deltas": f"{__name__}.transforms.deltas:Deltas",
        "context": f"{__name__}.transforms.context:Context",
        "cms": f"{__name__}.transforms.cms:Cms",
        "standardise": f"{__name__}.transforms.scaling:Standardise",
        "unity-variance": f"{__name__}.transforms.scaling:UnityVariance",
        "min-max": f"{__name__}.transforms.scaling:MinMax",
        "cbklt": f"{__name__}.transforms.cbklt:Cbklt",
    }


@hookimpl
def phonekit_corpus_steps() -> Classes:
    return {
        "speed": f"{__name__}.corpus_steps.speed:Speed",
        "copies": f"{__name__}.corpus_steps.copies:Copies",
    }


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {"chain joiner": "stack"}
