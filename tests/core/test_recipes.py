import pytest

from phonekit import PhonekitError
from phonekit.plugins.registry import registry
from phonekit.recipe.layers import overridden
from phonekit.recipe.variants import read_recipe
from phonekit.recipe.yaml_text import dump_yaml, parse_yaml

BASE = """\
features:
  - preemphasis
  - plp: {order: 18}
  - deltas
classifier:
  hmm: {mixtures: 2}
"""


@pytest.fixture
def recipe(tmp_path):
    def write(text, name="recipe.yaml", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("override", "key", "expected"),
    [
        ("features.plp.order: 12", "features", "[preemphasis, {plp: {order: 12}}, deltas]"),
        ("features.1.plp.order: 12", "features", "[preemphasis, {plp: {order: 12}}, deltas]"),
        ("features.deltas: null", "features", "[preemphasis, {plp: {order: 18}}]"),
        ("features.plp: mfcc", "features", "[preemphasis, mfcc, deltas]"),
        ("features.plp: {lpcc: {order: 9}}", "features", "[preemphasis, lpcc: {order: 9}, deltas]"),
        ("features: [mfcc]", "features", "[mfcc]"),
        ("classifier: {hmm: {states: 5}}", "classifier", "hmm: {mixtures: 2, states: 5}"),
        ("classifier: {knn: {k: 3}}", "classifier", "knn: {k: 3}"),
        ("classifier.hmm: svm", "classifier", "svm"),
    ],
)
def test_overrides(override, key, expected):
    assert overridden(parse_yaml(BASE), parse_yaml(override))[key] == parse_yaml(expected)


def test_a_pipeline_moves_into_a_segmenter_that_takes_one_and_out_again():
    base = parse_yaml(BASE)
    held = overridden(base, {"segmenter": "phone-loop"})
    assert held == {"segmenter": {"phone-loop": {"pipeline": base}}}
    changed = overridden(held, {"classifier.hmm.mixtures": 4})
    assert overridden(changed, {"segmenter": None})["classifier"] == {"hmm": {"mixtures": 4}}
    assert overridden(base, {"segmenter": "divergence"}) == {"segmenter": "divergence"}


def test_labels_stay_text_and_numbers_go_by_the_parameters_type(recipe):
    text = BASE.replace("{mixtures: 2}", "{mixtures: 010, tolerance: 1e-3}")
    text += "corpus: {silence: [no, on, ~, 2, 010, 1.10], fold: {2: no, q: null}}"
    filled = read_recipe(recipe(text)).filled()
    assert filled["corpus"]["silence"] == ["no", "on", "~", "2", "010", "1.10"]
    assert filled["corpus"]["fold"] == {"2": "no", "q": None}
    assert filled["classifier"]["hmm"]["mixtures"] == 10
    assert filled["classifier"]["hmm"]["tolerance"] == 0.001


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_recipe_saved_on_windows_reads_the_same(recipe, encoding):
    text = f"description: Phonèmes en été\n{BASE}"
    saved = recipe(text.replace("\n", "\r\n"), "saved.yaml", encoding)
    assert read_recipe(saved).filled() == read_recipe(recipe(text)).filled()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("order: 18", "ordr: 18", r"line 3: features.plp.ordr: Unknown key.*'order'"),
        ("{order: 18}", "12", r"line 3: features.plp: Expected settings"),
        ("2}", "2}\nsplit: {by: speaker, test: ann}", r"line 7: split: .*no 'test' list"),
        ("2}", "2}\nvariants:\n  b: {sweep: {}}", r"line 8: .*one row"),
        ("plp:", "plpp:", r"line 3: .*Unknown feature 'plpp'. Did you mean 'plp'"),
        ("- deltas", "- delta", r"line 4: .*Did you mean 'deltas'"),
        ("classifier:", "clasifier:", r"line 5: .*Did you mean 'classifier'"),
        ("order: 18", "order: many", r"line 3: features.plp.order: .*integer.*'many'"),
        ("order: 18", "hop_ms: 0.0001", r"line 3: .*greater than or equal to 0.5"),
        ("order: 18", "window_ms: 1e9", r"line 3: .*less than or equal to 1000"),
        ("order: 18", "order: 18, order: 12", r"line 3: 'order' is given twice"),
        ("- preemphasis", "- cms", r"line 1: .*'cms' takes frames. Put it after 'plp'"),
        ("- deltas", "- mfcc", r"line 1: .*Join them with 'stack'"),
        ("  hmm: {mixtures: 2}", "  hmm:\n  mixtures: 2", r"line 7: .*as hmm.mixtures"),
        ("  - deltas", "\t- deltas", r"line 4: Not valid YAML.*Indent with spaces"),
        ("- deltas", "- !!python/object/apply:os.getcwd []", r"line 4: .*no !tags"),
        ("2}", "2}\nmetrics: [boundaries]", r"line 7: .*scores a segmenter"),
        ("2}", "2}\nmetrics: [acceptance]", r"line 7: .*needs a classifier with"),
        ("2}", "2}\nsegmenter: divergence", r"line 7: .*holds no pipeline"),
        ("2}", "2}\nconditions: {a: [deltas]}", r"line 7: .*needs a SignalStep"),
        ("2}", "2}\nvariants:\n  b: {features.mfcc.order: 3}", r"line 8: .*no such step.*row 'b'"),
        ("2}", "2}\nsweep: {seed: 3}", r"line 7: .*list of the values"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_cure(recipe, old, new, message):
    with pytest.raises(PhonekitError, match=message):
        read_recipe(recipe(BASE.replace(old, new)))


def test_paths_and_mistakes_belong_to_the_file_that_has_them(recipe, tmp_path):
    recipe(f"{BASE}corpus: {{path: speech}}", "lab/base.yaml")
    child = read_recipe(recipe("extends: lab/base.yaml\nfeatures.plp.order: 9")).filled()
    assert child["corpus"]["path"] == str(tmp_path / "lab" / "speech")
    assert child["features"][1]["plp"]["order"] == 9
    with pytest.raises(PhonekitError, match=r"recipe.yaml, line 2: features.plp.order"):
        read_recipe(recipe("extends: lab/base.yaml\nfeatures.plp.order: -9"))


def test_rows_are_the_system_its_variants_and_its_sweep(recipe):
    text = f"""{BASE}published: {{accuracy: 0.7}}
variants:
  svm: {{classifier: svm, published: {{accuracy: 0.6}}}}
  bare: {{features.deltas: null}}
sweep: {{features.plp.order: [6, 12], rate: [8000, 16000]}}
"""
    rows = read_recipe(recipe(text)).variants
    assert [row.name for row in rows[:4]] == ["hmm", "svm", "bare", "order=6, rate=8000"]
    assert [row.published.get("accuracy") for row in rows] == [0.7, 0.6, *[None] * 5]
    assert rows[-1].sweep == {"features.plp.order": 12, "rate": 16000}


def test_a_papers_figure_does_not_follow_a_changed_system(recipe):
    file = recipe(f"{BASE}name: theirs\npublished: {{accuracy: 0.7}}")
    same = read_recipe(file, [{"seed": 1}]).variants[0]
    other = read_recipe(file, [{"classifier": "svm"}]).variants[0]
    assert (same.name, same.published) == ("theirs", {"accuracy": 0.7})
    assert (other.name, other.published) == ("svm", {})


def test_what_a_variant_removed_stays_removed_once_it_is_filled_in(recipe):
    text = f"""{BASE}conditions: {{noisy: [noise]}}
variants:
  quiet: {{conditions: null}}
  held: {{segmenter: phone-loop}}
"""
    first = read_recipe(recipe(text))
    again = read_recipe(recipe(dump_yaml(first.filled())))
    assert [row.filled() for row in again.variants] == [row.filled() for row in first.variants]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 35))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "aliases"),
        ("a: &a [*a]", "aliases"),
        ("a: " + "[" * 2000, "nests deeper"),
        ("#" * 1_000_001, "larger than"),
        ("extends: recipe.yaml", "in a circle"),
        (BASE + "sweep: {" + "".join(f"k{n}: [1, 2, 3], " for n in range(40)) + "}", "limit"),
        ("", "is no recipe"),
        ("- mfcc", "is no recipe"),
    ],
    ids=["bomb", "loop", "deep", "big", "cycle", "sweep", "empty", "list"],
)
def test_what_is_past_the_limits_is_refused(recipe, text, message):
    with pytest.raises(PhonekitError, match=message):
        read_recipe(recipe(text))


BUNDLED = [each.name for each in registry().entries("recipe") if each.target.suffix == ".yaml"]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_recipe_means_the_same_once_it_is_filled_in(name, recipe):
    try:
        bundled = read_recipe(name)
    except PhonekitError as error:
        if "'neural' extra" not in str(error):
            raise
        pytest.skip("needs the neural extra")
    again = read_recipe(recipe(dump_yaml(bundled.filled())))
    assert bundled.heading.description
    for first, second in zip(bundled.variants, again.variants, strict=True):
        assert (first.name, first.published) == (second.name, second.published)
        assert first.filled() == second.filled()
