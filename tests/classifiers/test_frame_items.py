from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import phonekit
from phonekit.data.frames import Grid
from phonekit.data.tier import Tier
from phonekit.errors import PhonekitError
from phonekit.kinds.items import Items

GRID = Grid(count=47, hop=0.004, window=0.016, origin=0.008)  # centres at 8, 12, 16... ms


def items(name, **settings):
    return phonekit.build(Items, {name: settings})


def tier(*intervals):
    made = Tier.from_intervals("phones", [(a / 1000, b / 1000, label) for a, b, label in intervals])
    return replace(made, silence=frozenset({"", "h#"}))


def centres(spans):
    return np.round((spans.starts + spans.ends) * 500).astype(int).tolist()


#  0    30    61    90     120   150   170    200 ms
#  | h# | aa  |  m  |  tcl | kcl |  s  |  h#  |
WORD = tier(
    (0, 30, "h#"),
    (30, 61, "aa"),
    (61, 90, "m"),
    (90, 120, "tcl"),
    (120, 150, "kcl"),
    (150, 170, "s"),
    (170, 200, "h#"),
)


def test_a_boundary_counts_from_3_ms_inside_a_frame():
    spans = items("boundary-frames").select(WORD, GRID, training=False)
    on = spans[spans.labels == "boundary"]
    assert dict(zip(centres(on), on.tags, strict=True)) == {
        **dict.fromkeys([28, 32, 88, 92], "uv"),
        **dict.fromkeys([56, 60, 64], "vv"),  # the frame from 48 to 64 ms has 3 ms of the m
        **dict.fromkeys([148, 152, 168, 172], "uu"),
    }
    # The outer silence is gone, and so is the boundary between the closures.
    assert centres(spans) == [ms for ms in range(28, 173, 4) if ms not in (116, 120, 124)]


def test_silence_and_boundaries_between_pauses_can_stay():
    chosen = items("boundary-frames", outer_silence=True, pause_boundaries=True)
    spans = chosen.select(WORD, GRID, training=True)
    assert len(spans) == GRID.count
    assert {116, 120, 124} <= set(centres(spans[spans.labels == "boundary"]))


def test_on_a_coarse_grid_every_boundary_still_has_a_frame():
    coarse = Grid(count=10, hop=0.02, window=0.02, origin=0.01)
    spans = items("boundary-frames").select(
        tier((0, 62, "a"), (62, 200, "b")), coarse, training=True
    )
    assert centres(spans[spans.labels == "boundary"]) == [70]


@pytest.mark.parametrize("intervals", [[], [(0, 200, "h#")], [(0, 200, "aa")]])
def test_a_tier_without_boundaries_cannot_train(intervals):
    chosen = items("boundary-frames")
    spans = chosen.select(tier(*intervals), GRID, training=True)
    with pytest.raises(PhonekitError, match="on and off boundaries"):
        chosen.draw(spans.labels, spans.ends - spans.starts, training=True)


@pytest.mark.parametrize(
    ("settings", "train", "test"),
    [
        ({"train_per_class": 40, "test_per_class": 6}, 40, 6),
        ({"train_per_class": 200, "test_per_class": 40}, 50, 10),
        ({"train_per_class": 100, "test_per_class": 30, "out_of": 500}, 10, 3),
        ({"test_per_class": 40}, 50, 40),
    ],
)
def test_sizes_are_equal_and_scale_down_in_proportion(settings, train, test):
    chosen, labels = (
        items("boundary-frames", **settings),
        np.repeat(["boundary", "phone"], [50, 400]),
    )
    for training, size in (True, train), (False, test):
        kept = chosen.draw(labels, np.ones(450), training=training)
        assert Counter(labels[kept]) == {"boundary": size, "phone": size}
    assert ("notes" in chosen.summary()) == (train != settings.get("train_per_class", train))


def test_a_frame_has_the_label_at_its_centre_and_none_in_a_gap():
    gapped = tier((0, 12, "h#"), (12, 20, "a"), (28, 34, "b"))
    spans = items("frames").select(gapped, GRID, training=True)
    assert (centres(spans), spans.labels.tolist()) == ([8, 12, 16, 28, 32], ["h#", *"aabb"])
    assert centres(items("frames", silence=False).select(gapped, GRID, training=True))[0] == 12


@pytest.mark.parametrize("name", ["frames", "segments"])
@pytest.mark.parametrize(
    ("settings", "expected", "short"),
    [
        ({}, [30, 10, 2], False),
        ({"balance": True}, [2, 2, 2], False),
        ({"per_class": 5}, [5, 5, 2], True),
        ({"per_class": 1, "balance": True}, [1, 1, 1], False),
        ({"seconds_per_class": 0.6}, [6, 2, 2], True),
    ],
)
def test_only_the_training_side_is_evened_out(name, settings, expected, short):
    labels, seconds = (np.repeat(each, [30, 10, 2]) for each in (list("abc"), [0.1, 0.3, 0.1]))
    chosen = items(name, **settings)
    kept = chosen.draw(labels, seconds, training=True)
    assert list(Counter(labels[kept]).values()) == expected
    assert chosen.draw(labels, seconds, training=False).all()
    assert ("notes" in chosen.summary()) == short


def test_the_seed_decides_the_draw():
    first, again, other = (
        items("frames", per_class=9, seed=seed).draw(np.arange(99) % 2, np.ones(99), training=True)
        for seed in (1, 1, 2)
    )
    assert first.tolist() == again.tolist() != other.tolist()


def test_time_and_number_cannot_both_be_evened_out():
    with pytest.raises(PhonekitError, match="by time or by number"):
        items("frames", balance=True, seconds_per_class=5)
