import unicodedata

import numpy as np
import pytest

from phonekit import read_labels
from phonekit_app.formats.tier_names import select_tier
from phonekit_segmenters.phonetics.ipa import split_ipa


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
        labelled = [unicodedata.normalize("NFC", x.strip()) for x in phones.labels if x.strip()]
        right.append([phone for word in words.labels for phone in split_ipa(word)] == labelled)
    assert np.mean(right) > 0.98
