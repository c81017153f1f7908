"""Segmenters, their metrics and the shipped model."""

from pathlib import Path
from typing import Any

from phonekit.hookspecs import Classes, hookimpl

_FOLDER = Path(__file__).parent


@hookimpl
def phonekit_segmenters() -> Classes:
    return {
        "spectral-change": f"{__name__}.spectral_change:SpectralChange",
        "boundary-net": f"{__name__}.network.segmenter:BoundaryNet",
        "boundary-classifier": f"{__name__}.boundary_classifier:BoundaryClassifier",
        "divergence": f"{__name__}.autoregressive.divergence:Divergence",
        "glr": f"{__name__}.autoregressive.glr:Glr",
        "fusion": f"{__name__}.fusion:Fusion",
        "prune": f"{__name__}.prune:Prune",
        "thin": f"{__name__}.thin:Thin",
        "lattice": f"{__name__}.lattice:Lattice",
        "phone-loop": f"{__name__}.phone_loop:PhoneLoop",
        "hmm-aligner": f"{__name__}.alignment.aligner:HmmAligner",
        "grid": f"{__name__}.even_grid:EvenSegmenter",
    }


@hookimpl
def phonekit_metrics() -> Classes:
    return {
        "boundaries": f"{__name__}.metrics.boundaries:Boundaries",
        "lenient": f"{__name__}.metrics.lenient:Lenient",
        "durations": f"{__name__}.metrics.durations:Durations",
        "alignment": f"{__name__}.metrics.alignment:Alignment",
        "error-rate": f"{__name__}.metrics.error_rate:ErrorRate",
        "match-rate": f"{__name__}.metrics.match_rate:MatchRate",
    }


@hookimpl
def phonekit_corpus_steps() -> Classes:
    return {
        "join-words": f"{__name__}.join_words:JoinWords",
        "trim-words": f"{__name__}.trim_words:TrimWords",
        "word-transcripts": f"{__name__}.alignment.word_transcripts:WordTranscripts",
        "snap-labels": f"{__name__}.network.pseudo_labels:SnapLabels",
    }


@hookimpl
def phonekit_baselines() -> Classes:
    return {
        "even-grid": f"{__name__}.even_grid:EvenGrid",
    }


@hookimpl
def phonekit_recipes() -> dict[str, Path]:
    return {
        "default": _FOLDER / "default.model",
        "flat-start": _FOLDER / "alignment/flat-start.yaml",
    }


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {
        "segment model": "default",
        "align model": "flat-start",
        "tier metrics": ["boundaries"],
        "tier baseline": "even-grid",
        "score metrics": ["boundaries", "lenient"],
        "labelled score metrics": ["error-rate", "alignment", "durations"],
    }
