"""Round trips, Praat as the oracle, and damaged files."""

from dataclasses import replace
from itertools import accumulate, pairwise

import parselmouth
import pytest
from corpus_trees import grid, put
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call
from test_aligned_files import BUCKEYE, EMU, PARTITUR
from test_label_formats import SAME_THREE
from test_turn_files import ROUGH

import phonekit
from phonekit import PhonekitError, Tier
from phonekit_app.corpus.reference import covering
from phonekit_app.formats.labels import read_listings
from phonekit_app.formats.repairs import Repairs
from phonekit_app.formats.turns import NoTranscriptError, read_turns
from phonekit_segmenters.phonetics import is_pause

RATE = 16_000
quick = settings(max_examples=40)

SIGNS = "abAB2@~'\"\\,;=+-#%!<>[]. ãʃːبَ中😀"
any_text = st.text(SIGNS + "\n\t", max_size=6)
one_line = st.text(SIGNS, min_size=1, max_size=6).map(str.strip).filter(bool)
one_word = one_line.filter(lambda text: " " not in text)


@st.composite
def tiers(draw, labels, name=None):
    """Touching intervals on a grid of samples that every format can hold."""
    lengths = draw(st.lists(st.integers(200, 40_000), min_size=1, max_size=6))
    edges = [0.0, *(edge / RATE for edge in accumulate(lengths))]
    return Tier.from_intervals(
        "phones" if name is None else draw(name),
        [(*span, draw(labels)) for span in pairwise(edges)],
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("labels")


@pytest.mark.parametrize(
    ("suffix", "labels"),
    [
        (".TextGrid", any_text),
        (".csv", any_text),
        (".phn", one_line),
        (".wrd", one_line),
        (".lab", one_line),
        (".mlf", one_line),
        (".ctm", one_word),
        (".json", one_line),
    ],
)
@quick
@given(data=st.data())
def test_what_is_written_is_read_back(suffix, labels, folder, data):
    tier, path = data.draw(tiers(labels)), folder / f"a b{suffix}"
    phonekit.write_labels(path, [tier], rate=RATE)
    (listing,) = read_listings(path, rate=RATE)
    assert listing.name == "a b"
    assert [list(each) for each in listing.tiers(None, Repairs())] == [list(tier)]


@pytest.mark.parametrize("suffix", [".eaf", ".srt", ".vtt"])
@quick
@given(
    tier=tiers(
        one_word.filter(lambda word: not is_pause(word))
        | st.sampled_from(["<i>", "-->", "&lt;", "{\\an8}", "NOTE"])
    )
)
def test_formats_in_milliseconds_keep_the_words_and_their_span(suffix, tier, folder):
    phonekit.write_labels(folder / f"a{suffix}", [replace(tier, name="words")])
    turns = read_turns(folder / f"a{suffix}")
    assert " ".join(turn.text for turn in turns).split() == list(tier.labels)
    assert (turns[0].start, turns[-1].end) == pytest.approx((0, tier.end), abs=6e-4)


def test_a_long_textgrid_with_odd_lines_is_read_as_praat_reads_it(tmp_path):
    labels = ["a\nb" if n == 1500 else 'x = "y"' if n % 7 else "" for n in range(10_500)]
    tier = Tier.from_boundaries([n / 3 for n in range(1, 10_500)], 9_000, labels=labels)
    phonekit.write_labels(tmp_path / "a.TextGrid", [tier, tier])
    call(
        parselmouth.read(str(tmp_path / "a.TextGrid")),
        "Save as short text file",
        str(tmp_path / "b.TextGrid"),
    )
    for name in ("a.TextGrid", "b.TextGrid"):
        assert [list(each) for each in phonekit.read_labels(tmp_path / name)] == [list(tier)] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_long_tiers_with_gaps_and_points_are_read_in_any_encoding(encoding, ending, tmp_path):
    gaps = [(n / 7 - 1, (n + 0.5) / 7 - 1, "ã" * (n % 5)) for n in range(100)]
    text = grid(("gaps", gaps), ("points", [each[1:] for each in gaps]), end=20)
    read = phonekit.read_labels(put(tmp_path / "a.TextGrid", text.replace("\n", ending), encoding))
    assert [list(tier) for tier in read] == [gaps, [(end, end, x) for _, end, x in gaps]]


def as_praat_has_it(grid, number):
    if call(grid, "Is interval tier", number):
        queries = (
            "Get start time of interval",
            "Get end time of interval",
            "Get label of interval",
        )
        count = call(grid, "Get number of intervals", number)
    else:
        queries = ("Get time of point", "Get time of point", "Get label of point")
        count = call(grid, "Get number of points", number)
    return [tuple(call(grid, query, number, n + 1) for query in queries) for n in range(count)]


@quick
@given(tier=tiers(any_text, name=one_word), shift=st.floats(-100, 100))
def test_praat_reads_what_we_write_and_we_read_all_that_praat_writes(tier, shift, folder):
    tier = tier.placed(shift, shift + tier.end)
    written = [tier, replace(tier, name="marks", ends=tier.starts, points=True)]
    phonekit.write_labels(folder / "ours.TextGrid", written)
    grid = parselmouth.read(str(folder / "ours.TextGrid"))
    assert call(grid, "Get tier name", 1) == tier.name
    assert [as_praat_has_it(grid, number) for number in (1, 2)] == [list(t) for t in written]
    for form in ("text", "short text", "chronological text", "binary"):
        call(grid, f"Save as {form} file", str(folder / "praat.TextGrid"))
        read = phonekit.read_labels(folder / "praat.TextGrid")
        assert [(t.name, t.points, list(t)) for t in read] == [
            (t.name, t.points, list(t)) for t in written
        ], form


def test_praat_gets_gaps_as_empty_intervals_and_no_interval_without_length(tmp_path):
    tier = Tier.from_intervals("p", [(0.1, 0.2, "a"), (0.2, 0.2, "sp"), (0.2, 0.3, "b")], end=1)
    phonekit.write_labels(tmp_path / "a.TextGrid", [tier])
    read = as_praat_has_it(parselmouth.read(str(tmp_path / "a.TextGrid")), 1)
    assert read == [(0, 0.1, ""), (0.1, 0.2, "a"), (0.2, 0.3, "b"), (0.3, 1, "")]


@pytest.fixture(scope="module")
def originals(folder):
    texts = SAME_THREE | {f"rough-{name}": text for name, text in ROUGH.items()}
    texts |= {"a_annot.json": EMU, "a.par": PARTITUR, "a.words": f"{BUCKEYE}0.5 122 so; s\n"}
    files = {name: text.encode() for name, text in texts.items()}
    phonekit.write_labels(folder / "a.json", [Tier.from_intervals("words", [(0, 1, "a b")])])
    files["a.json"] = (folder / "a.json").read_bytes()
    grid = call("Create TextGrid", 0, 1, "phones tones", "tones")
    call(grid, "Set interval text", 1, 1, "ʃ")
    for form in ("chronological text", "binary"):
        call(grid, f"Save as {form} file", str(folder / "seed"))
        files[f"{form}.TextGrid"] = (folder / "seed").read_bytes()
    return files


PIECES = [b'"', b"\n", b"\t", b",", b" ", b"-", b"9" * 30, b"1e999", b"nan", b"\0", b"\xff", b"#"]
edits = st.tuples(
    st.integers(0, 1000),
    st.integers(0, 12),
    st.sampled_from([b"", *PIECES]) | st.binary(max_size=3),
)


@settings(max_examples=800)
@given(data=st.data(), changes=st.lists(edits, min_size=1, max_size=3))
def test_a_damaged_file_gives_sound_tiers_or_our_own_error(folder, originals, data, changes):
    name = data.draw(st.sampled_from(sorted(originals)))
    content = originals[name]
    for place, removed, added in changes:
        at = place % (len(content) + 1)
        content = content[:at] + added + content[at + removed :]
    (folder / name).write_bytes(content)
    try:
        read = [t for each in read_listings(folder / name) for t in each.tiers(None, Repairs())]
        assert all(turn.start <= turn.end and turn.text for turn in read_turns(folder / name))
    except NoTranscriptError:
        pass
    except PhonekitError as error:
        assert not isinstance(error, phonekit.PluginError)  # which is how a crash is reported
        assert name in str(error)
        return
    for tier in read:
        assert tier.points or (tier.ends > tier.starts).all()
        whole = covering(tier, 0.5, frozenset({""}))
        assert [0.0, *whole.ends] == [*whole.starts, 0.5]
