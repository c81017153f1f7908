import unicodedata

import numpy as np
import pytest
import soundfile

from phonekit import PhonekitError, Stretch, Tier, read_labels
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.transcripts import transcript_beside, transcript_within
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.tier_names import select_tier
from phonekit_segmenters.phonetics.ipa import split_ipa
from phonekit_segmenters.pronunciation.spelling import check_ipa, check_phones

SILENCE = frozenset({"", "sil"})


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("d͡ʒɑmil", "d͡ʒ ɑ m i l"),
        ("t͡ɬ'ːaː", "t͡ɬ'ː aː"),
        ("ˈkʰæ.tɪŋ˥˩", "kʰ æ t ɪ ŋ"),
        ("ⁿda", "ⁿd a"),
        ("a\u0303o", "ã o"),
        ("/ʔa ɡa/", "ʔ a ɡ a"),
        ("ɡa\u0361", "ɡ a\u0361"),
        ("...", ""),
    ],
)
def test_words_split_into_phones(word, phones):
    assert split_ipa(word) == phones.split()


def test_field_words_split_as_their_labellers_split_them(data):
    right = []
    for path in sorted((data / "voxangeles").glob("*/*.TextGrid")):
        words, phones = (select_tier(read_labels(path), n, file=path) for n in ("words", "phones"))
        check_ipa([label for label in words.labels if label], file=path)
        labelled = [unicodedata.normalize("NFC", x.strip()) for x in phones.labels if x.strip()]
        check_phones(labelled, file=path)
        right.append([phone for word in words.labels for phone in split_ipa(word)] == labelled)
    assert np.mean(right) > 0.98


@pytest.mark.parametrize(
    "text", ["She had your dark suit.", "it is a cat", "one two", "你 好", "привет"]
)
def test_ordinary_spelling_is_not_taken_for_phones(text):
    with pytest.raises(PhonekitError, match=r"a\.txt seems to hold words in ordinary spelling"):
        check_phones(text.split(), file="a.txt")


@pytest.mark.parametrize(
    "text", ["h# bcl b ax-h h#", "SIL HH AH0 L OW1 SIL", "<p:> ts v aI 2: @", "t͡ɬ'ː aː", "n o"]
)
def test_phones_of_any_alphabet_pass(text):
    assert check_phones(text.split(), file="a.lab") is None


@pytest.mark.parametrize("text", ["she had your dark suit", "the cat", "Hello", "كتاب"])
def test_ordinary_spelling_is_not_taken_for_ipa(text):
    with pytest.raises(PhonekitError, match="where IPA is needed"):
        check_ipa(text.split(), file="a.TextGrid")


def beside(folder, **files):
    soundfile.write(folder / "a.wav", np.zeros(8000), 8000)
    for suffix, content in files.items():
        (folder / f"a.{suffix}").write_bytes(content)
    (found,) = find_recordings([folder])
    return transcript_beside(found, AudioFile(found.audio), SILENCE).labels


def test_the_lab_comes_before_the_txt_in_any_encoding(tmp_path):
    lab = "n a\u0303\r\no\n".encode("utf-16")
    assert beside(tmp_path, lab=lab, txt=b"Not these words") == ("n", "ã", "o")


@pytest.mark.parametrize("text", ["/k æ t/", "[ k æ t ]\n", "k, æ, t"])
def test_slashes_brackets_and_commas_are_no_phones(tmp_path, text):
    assert beside(tmp_path, txt=text.encode()) == ("k", "æ", "t")


def test_unspaced_ipa_is_shown_spaced(tmp_path):
    with pytest.raises(PhonekitError, match="between the phones: 'ʃ iː p'"):
        beside(tmp_path, txt="ʃiːp".encode())


def test_a_timed_lab_is_no_transcript(tmp_path):
    with pytest.raises(PhonekitError, match=r"a\.lab has times already"):
        beside(tmp_path, lab=b"0 5000000 a\n5000000 10000000 b\n")
    assert beside(tmp_path, txt=b"b a") == ("b", "a")


@pytest.mark.parametrize(("files", "message"), [({}, "no transcript"), ({"lab": b" "}, "is empty")])
def test_a_missing_transcript_is_explained(tmp_path, files, message):
    with pytest.raises(PhonekitError, match=message):
        beside(tmp_path, **files)


def test_words_become_stretches_inside_the_audio():
    words = Tier.from_intervals("w", [(-0.1, 0.3, "ma"), (0.3, 0.5, "sil"), (0.5, 1.1, "tʰi")])
    transcript = transcript_within(words, 1.0, SILENCE, file="a")
    assert transcript.stretches == (Stretch(0, 0.3, ("m", "a")), Stretch(0.5, 1, ("tʰ", "i")))
    assert transcript.labels == ("m", "a", "tʰ", "i")
    with pytest.raises(PhonekitError, match="no interval with a word"):
        transcript_within(words.excerpt(0.3, 0.5), 1.0, SILENCE, file="a")
