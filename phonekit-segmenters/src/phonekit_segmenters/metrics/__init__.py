"""Metrics that score tiers."""

from typing import Any

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_metrics() -> Classes:
    return {
        "boundaries": f"{__name__}.boundaries:Boundaries",
        "lenient": f"{__name__}.lenient:Lenient",
        "durations": f"{__name__}.durations:Durations",
        "alignment": f"{__name__}.alignment:Alignment",
        "word-edges": f"{__name__}.word_edges:WordEdges",
        "error-rate": f"{__name__}.error_rate:ErrorRate",
        "match-rate": f"{__name__}.match_rate:MatchRate",
    }


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {
        "tier metrics": ["boundaries"],
        "score metrics": ["boundaries", "lenient"],
        "word score metrics": ["word-edges"],
        "labelled score metrics": ["error-rate", "alignment", "durations"],
    }
