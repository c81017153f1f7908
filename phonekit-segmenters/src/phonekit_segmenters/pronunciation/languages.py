"""Language codes, and recognising a language by its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable

import regex

from phonekit_segmenters.pronunciation.tokens import lower_case

ENGLISH = "eng"

# Where a language's spelling rules are filed under another code than its usual one.
_FILED_UNDER = {"zho": "cmn", "fil": "tgl", "nor": "nob", "nep": "npi", "kur": "kmr", "que": "quy"}
# Languages whose spelling differs most from the usual values of its letters.
_COMMON_WORDS = {
    "cat": "el la els les de del i que és amb per una un no va en als al més com aquest però són",
    "ces": "se je na to že jsem ale jako také není jsou byl bylo pro by ve ze již však jeho který",
    "cym": "yn y yr mae ar ac ei wedi bod gan ond eich ydy hyn oedd fod gyda wrth yna roedd dw chi",
    "deu": "der die das und ist nicht ein eine zu den von mit sich auf für ich sie im dem auch es",
    "epo": "la kaj estas mi ne ŝi ĉu ke vi li ili tiu estis pri kun ĝi tio por ĉi sed kiel",
    "eus": "eta da ez du dira bat zen ere izan dute baina zuen ditu egin behar dago hori oso beste",
    "fin": "ja on ei että oli hän mutta kun niin ovat myös kuin ole tämä sen olla joka nyt vain",
    "fra": "le la les de des et est un une du que qui dans pour pas il au vous je nous sur ce à",
    "gle": "an na agus tá ar go ag bhí sé sí mé ní leis atá níl bhfuil sin seo raibh chun",
    "hun": "az hogy nem és egy is meg volt csak már még ez azt mint van én vagy aki kell",
    "ita": "il di che è della per un una non gli del le nel sono con anche alla più dei delle fu",
    "mlt": "li ta' u fuq hemm dan din għal biex jiena kien tal fil aħna hija huwa minn għandu",
    "mon": "нь юм гэж байна би ч энэ тэр нэг их бол байгаа дээр хүн минь л шиг хоёр гэдэг",
    "nld": "de het een van en is dat niet op zijn voor met ik te aan er ook maar heeft naar wordt",
    "pol": "się nie na w z że to jest jak ale po tak od przez już jego był tylko czy mnie",
    "por": "o os um uma não que do da em para com é está você no na as dos ao foi eu são",
    "ron": "și în este să nu cu pentru care un o pe mai sunt din această acest fost că trebuie",
    "rus": "и в не на что с я это по мы как для он но также его от к был из все она",
    "spa": "el la los las de del y en que es por con una un se su fue para al como más",
    "swe": "och att det är som på jag inte för av har till med ett vi så kan ska om vad",
    "tur": "bir ve bu için çok daha ile olarak değil var ancak gibi ama en yok göre mi ise kadar",
    "ukr": "і в не на що з я це та до як для він але його від у був є вона ми",
    "vie": "và của là không có một tôi này được cho những người đã với thì anh đi trong rồi mà",
}
_CANTONESE = re.compile("[嘅咗唔喺冇佢啲嘢哋咁嚟㗎乜睇]")
_ALSO_ENGLISH = "um a an i in is on to no go by as do at die met mint pour till pro ale van"
FOREIGN_WORDS = frozenset(" ".join(_COMMON_WORDS.values()).split()) - frozenset(
    _ALSO_ENGLISH.split()
)
"""Words that CMUdict may have, but that are commoner in other languages."""
# The least share of running words that are a language's common ones, and of those that occur.
# Chosen so that no language of Common Voice is taken for another.
_LEAST_SHARE, _LEAST_DISTINCT = 0.1, 0.6


def iso_639_3(code: str) -> str | None:
    """Return a language's three-letter code, or None if `code` is not that of a language.

    >>> iso_639_3("tr"), iso_639_3("pt-BR"), iso_639_3("ger"), iso_639_3("Turkish")
    ('tur', 'por', 'deu', None)
    """
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][^\W_]+)*", code):
        return None
    if re.fullmatch("zh[-_](hk|mo)", code.lower()):
        return "yue"  # as in Common Voice
    if (prefix := re.split("[-_]", code)[0].lower()) in ("en", ENGLISH):
        return ENGLISH  # which spares the usual case a slow import
    import langcodes

    language = langcodes.Language.get(prefix)
    if not language.language or not language.is_valid():
        return None
    return _FILED_UNDER.get(language.to_alpha3(), language.to_alpha3())


def codes_named(name: str) -> list[str]:
    """Return the codes of the languages that have an English name in IANA's registry.

    >>> codes_named("italian"), codes_named("Warlpiri"), codes_named("Swahili")
    (['it'], ['wbp'], ['sw'])
    """
    from langcodes.registry_parser import parse_registry

    pattern = re.compile(rf"(modern )?{re.escape(name)}( chinese)?( \(.*\))?", re.IGNORECASE)
    named = {
        entry["Subtag"]: entry.get("Macrolanguage")
        for entry in parse_registry()  # type: ignore[no-untyped-call]
        if entry["Type"] == "language" and entry.get("Scope") != "collection"
        if "Deprecated" not in entry and any(map(pattern.fullmatch, entry["Description"]))
    }
    return [code for code, macrolanguage in named.items() if macrolanguage not in named]


def language_tag(language: str) -> str:
    """Return the shortest code for an ISO 639-3 code, as Unicode's locale data name it."""
    if language == ENGLISH:
        return "en"
    import langcodes

    usual = next((code for code, filed in _FILED_UNDER.items() if filed == language), language)
    return str(langcodes.Language.get(usual).language)


def likely_language(words: Iterable[str]) -> str | None:
    """Return the ISO 639-3 code of the language that running words are plainly in, if any.

    >>> likely_language("il est dans le jardin et je ne le vois pas".split())
    'fra'
    """
    counts = Counter(map(lower_case, words))
    text = "".join(counts)
    han = len(regex.findall(r"\p{Han}", text))
    kana = len(regex.findall(r"[\p{Hiragana}\p{Katakana}]", text))
    if 2 * (han + kana) > len(text):
        cantonese = sum(count for word, count in counts.items() if _CANTONESE.search(word))
        return "jpn" if 10 * kana > han else "yue" if 100 * cantonese > counts.total() else "cmn"
    shares = {}
    for language, listed in _COMMON_WORDS.items():
        common = [counts[word] for word in listed.split()]
        # A related language shares a few of them, and only the language itself shares most.
        needed = min(_LEAST_DISTINCT * len(common), max(4, counts.total() / 15))
        if sum(count > 0 for count in common) >= needed:
            shares[language] = sum(common) / counts.total()
    return max(
        (x for x in shares if shares[x] >= _LEAST_SHARE), key=shares.__getitem__, default=None
    )
