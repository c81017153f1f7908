"""Boundary detection scored frame by frame, as in Al-Hassani et al. (2021, section 4.1)."""

from collections import Counter
from collections.abc import Hashable
from typing import Annotated

from phonekit import Counts, Decisions, ItemMetric, PhonekitError, ratio
from phonekit_classifiers.items.boundary_frames import BOUNDARY, BOUNDARY_TYPES
from phonekit_classifiers.metrics.r_value import r_value


class FrameDetection(ItemMetric):
    """Scores on balanced boundary frames, which do not compare with scores of boundary times."""

    paper_r_value: Annotated[
        bool, "Add the paper's R-value, which takes precision - 1 for over-segmentation."
    ] = False
    by_type: Annotated[
        bool, "Add hit rates between two voiced phones (vv), mixed ones (uv) and unvoiced (uu)."
    ] = False

    def count(self, decisions: Decisions) -> Counts:
        if decisions.spans.tags is None or BOUNDARY not in decisions.classes:
            raise PhonekitError(
                "The metric 'frame-detection' scores the items 'boundary-frames'. "
                "For other items use 'accuracy'."
            )
        true, said = decisions.spans.labels == BOUNDARY, decisions.predicted == BOUNDARY
        counts: Counter[Hashable] = Counter(zip(true.tolist(), said.tolist(), strict=True))
        counts.update(zip(decisions.spans.tags[true].tolist(), said[true].tolist(), strict=True))
        return counts

    def values(self, counts: Counts) -> dict[str, float]:
        hits, misses = counts[True, True], counts[True, False]
        alarms, rejections = counts[False, True], counts[False, False]
        hit_rate, precision = ratio(hits, hits + misses), ratio(hits, hits + alarms)
        values = {
            "frame_accuracy": ratio(hits + rejections, hits + misses + alarms + rejections),
            "frame_hit_rate": hit_rate,
            "frame_specificity": ratio(rejections, rejections + alarms),
            "frame_precision": precision,
            "frame_f1": ratio(2 * hits, 2 * hits + misses + alarms),
            "frame_r_value": r_value(hit_rate, ratio(alarms - misses, hits + misses)),
        }
        if self.paper_r_value:
            values["paper_r_value"] = r_value(hit_rate, precision - 1)
        for kind in BOUNDARY_TYPES if self.by_type else ():
            found, missed = counts[kind, True], counts[kind, False]
            values[f"frame_hit_rate_{kind}"] = ratio(found, found + missed)
        return values
