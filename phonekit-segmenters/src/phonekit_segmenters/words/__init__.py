"""Segmenters that find words, and the corpus steps that prepare isolated ones."""

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_segmenters() -> Classes:
    return {
        "fusion": f"{__name__}.fusion:Fusion",
        "lattice": f"{__name__}.lattice:Lattice",
    }


@hookimpl
def phonekit_corpus_steps() -> Classes:
    return {
        "join-words": f"{__name__}.join_words:JoinWords",
        "trim-words": f"{__name__}.trim_words:TrimWords",
    }
