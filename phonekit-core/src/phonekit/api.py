"""The functions of `import phonekit` that build components and run recipes.

Each imports what it needs when it is called, so that a script starts quickly.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phonekit.data import Utterance
from phonekit.plugins import build
from phonekit.plugins.registry import registry

if TYPE_CHECKING:
    from phonekit.evaluate.results import Results
    from phonekit.kinds import Segmenter
    from phonekit.models.model import Model

Speech = str | Path | Sequence[Utterance]


def feature(name: str, /, **settings: Any) -> Any:
    """Return a registered feature step with its `settings`, to call on audio or on frames.

    >>> phonekit.feature("mfcc", hop_ms=10)(phonekit.read_audio("a.wav")).grid.hop
    0.01
    """
    from phonekit.kinds import Step

    return build(Step, {name: settings})


def classifier(name: str, /, **settings: Any) -> Any:
    """Return a registered classifier with its `settings`, as a scikit-learn estimator.

    >>> phonekit.classifier("logistic").fit([[0.0], [1.0]], ["a", "b"]).predict([[0.9]]).tolist()
    ['b']
    """
    from phonekit.kinds import Classifier

    return build(Classifier, {name: settings})


def segmenter(name: str | None = None, /, **settings: Any) -> "Segmenter":
    """Return a registered segmenter with its `settings`, to call on audio.

    Without a name it is the default model.

    >>> phonekit.segmenter()(phonekit.read_audio("a.wav")).start
    0.0
    """
    from phonekit.kinds import Segmenter
    from phonekit.models.pretrained import Pretrained

    if name is None:
        return Pretrained(settings=settings)
    return build(Segmenter, {name: settings})


def run(
    recipe: str | Path | Mapping[str, Any],
    *,
    corpus: Speech | None = None,
    test_corpus: Speech | None = None,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> "Results":
    """Train, test and score a recipe, and return its results.

    Args:
        recipe: A file, a bundled name or a mapping.
        corpus: A folder, or utterances in memory. By default the recipe's.
        test_corpus: Likewise: what to test on, in place of the recipe's split.
        out: A new folder for the results, predictions and report. By default nothing is written.
        overrides: Settings by path, such as `{"split.folds": 2}`.
        jobs: How many CPUs to use. By default all.
        scheduler: The address of a Dask scheduler whose workers do the work.
        progress: Whether to show progress bars.

    >>> phonekit.run({"segmenter": "grid"}, corpus="mine").headline
    'f1'
    """
    from phonekit.evaluate.runner import run_recipe
    from phonekit.recipe.variants import read_recipe

    return run_recipe(
        read_recipe(recipe, [overrides or {}, _folders(path=corpus, test_path=test_corpus)]),
        utterances=_in_memory(corpus),
        test_utterances=_in_memory(test_corpus),
        save=None if out is None else registry().provider("results writer")(Path(out)),
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )


def train(
    recipe: str | Path | Mapping[str, Any],
    *,
    corpus: Speech | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> "Model":
    """Fit a recipe's own system on a whole corpus, and return it. The arguments are `run`'s.

    >>> recipe = {"features": ["mfcc"], "classifier": "logistic"}
    >>> phonekit.train(recipe, corpus="mine").save("logistic.model")
    """
    from phonekit.evaluate.final_fit import train_recipe
    from phonekit.recipe.variants import read_recipe

    read = read_recipe(recipe, [overrides or {}, _folders(path=corpus)])
    return train_recipe(read, utterances=_in_memory(corpus), jobs=jobs, progress=progress)


def _folders(**given: Speech | None) -> dict[str, str]:
    return {f"corpus.{k}": str(v) for k, v in given.items() if isinstance(v, str | PathLike)}


def _in_memory(speech: Speech | None) -> list[Utterance] | None:
    return None if speech is None or isinstance(speech, str | PathLike) else list(speech)
