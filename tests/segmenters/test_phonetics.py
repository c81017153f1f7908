import unicodedata

import pytest

from phonekit_segmenters.phonetics import (
    alphabet_of,
    from_ipa,
    is_vowel,
    split_ipa,
    to_ipa,
    unit_of,
)

# The letters of the IPA chart in its own order, and their codes in Wells's table.
CHART = "pbtdʈɖcɟkgqɢʔmɱnɳɲŋɴʙrʀɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟ"
CHART += "ʘǀǃǂǁɓɗʄɠʛʍwɥʜʢʡɕʑɺɧiyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝ"
CODES = r"""p b t d t` d` c J\ k g q G\ ? m F n n` J N N\ B\ r R\ 4 r` p\ B f v T D s z S Z s` z`
C j\ x G X R X\ ?\ h h\ K K\ P r\ r\` j M\ l l` L L\ O\ |\ !\ =\ |\|\ b_< d_< J\_< g_< G\_< W w H
H\ <\ >\ s\ z\ l\ x\ i y 1 } M u I Y U e 2 @\ 8 7 o @ E 9 3 3\ V O { 6 a & A Q @` 3`"""


def test_x_sampa_covers_the_whole_chart_both_ways():
    assert "".join(to_ipa(code, "x-sampa") for code in CODES.split()) == CHART
    assert [code for letter in CHART for code in from_ipa(letter, "x-sampa")] == CODES.split()
    assert all(unit_of(code, "x-sampa").manner != "unknown" for code in CODES.split())


@pytest.mark.parametrize(
    ("code", "ipa"),
    [
        ("t_d_h", "t̪ʰ"),
        ("t_?\\", "tˤ"),
        ("k_>", "kʼ"),
        ("t_S", "t͡ʃ"),
        ("p_}", "p̚"),
        ('"a~:', "ˈãː"),
        ("n_0=", "n̥̩"),
        ("aI_^", "aɪ̯"),
        ("e:\\", "eˑ"),
        ("a_H", "á"),
    ],
)
def test_x_sampa_diacritics(code, ipa):
    assert to_ipa(code, "x-sampa") == unicodedata.normalize("NFD", ipa)


@pytest.mark.parametrize("symbols", ["r\\ a s`", "b_< a", "t_h a", "a~ b"])
def test_x_sampa_is_known_without_a_capital(symbols):
    assert alphabet_of(symbols.split()) == "x-sampa"


def test_the_alphabet_of_older_models_keeps_its_meaning():
    assert [to_ipa(code, "sampa") for code in ("b_<", "@\\", "S")] == ["b_", "@", "ʃ"]


@pytest.mark.parametrize(
    ("alphabet", "vowels", "others"),
    [
        ("arpabet", "AA1 ER0 OY2 uw", "Y W R sil spn EL"),
        ("timit", "ax-h axr ix ux", "y epi en eng q h#"),
        ("ipa", "aː ã aj əʊ y ˈɛ ɚ aˤ", "j i̯ n̩ ʔ <unk> in"),
        ("x-sampa", "@ { 2: aI 3`", "j J r\\ ?"),
    ],
)
def test_vowels_are_known_in_each_alphabet(alphabet, vowels, others):
    symbols = [*vowels.split(), *others.split()]
    assert [symbol for symbol in symbols if is_vowel(symbol, alphabet)] == vowels.split()


def test_any_ipa_has_a_nearest_arpabet():
    phones = [code for phone in split_ipa("ˈɲo.t͡ʃeːx") for code in from_ipa(phone, "arpabet")]
    assert phones == ["n", "ow", "ch", "eh", "hh"]
