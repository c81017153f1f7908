"""The functions of `import phonekit`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phonekit.plugins.spec import build

if TYPE_CHECKING:
    from phonekit.kinds.segmenter import Segmenter
    from phonekit.models.model import Model
    from phonekit.results import Results


def feature(name: str, /, **settings: Any) -> Any:
    """A feature step, to call on audio or on frames: `feature("mfcc", hop_ms=10)(audio)`."""
    from phonekit.kinds.feature import Step

    return build(Step, {name: settings})


def classifier(name: str, /, **settings: Any) -> Any:
    """A scikit-learn estimator: `classifier("src").fit(X, y).predict(X_test)`."""
    from phonekit.kinds.classifier import Classifier

    return build(Classifier, {name: settings})


def segmenter(name: str | None = None, /, **settings: Any) -> "Segmenter":
    """A segmenter, to call on audio. Without a name, the one that `phonekit segment` uses."""
    from phonekit.kinds.segmenter import Segmenter
    from phonekit.models.pretrained import Pretrained

    if name is None:
        return Pretrained(settings=settings)
    return build(Segmenter, {name: settings})


def run(
    recipe: str | Path | Mapping[str, Any],
    *,
    corpus: str | Path | None = None,
    test_corpus: str | Path | None = None,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> "Results":
    """Train, test and score a recipe: a file, a bundled name or a mapping.

    With `out`, the run's folder is written there. `overrides` are by path, like `--set`.
    """
    from phonekit.recipe.reading import read_recipe
    from phonekit.runs.runner import run_recipe

    changes = [overrides or {}, _folders(corpus, test_corpus)]
    return run_recipe(
        read_recipe(recipe, changes),
        out=None if out is None else Path(out),
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )


def train(
    recipe: str | Path | Mapping[str, Any],
    *,
    corpus: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> "Model":
    """Fit a recipe's own system on a whole corpus. `Model.save` writes it to one file."""
    from phonekit.recipe.reading import read_recipe
    from phonekit.runs.training import train_recipe

    changes = [overrides or {}, _folders(corpus, None)]
    return train_recipe(read_recipe(recipe, changes), jobs=jobs, progress=progress)


def _folders(corpus: str | Path | None, test_corpus: str | Path | None) -> dict[str, Any]:
    folders = {"corpus.path": corpus, "corpus.test_path": test_corpus}
    return {key: str(folder) for key, folder in folders.items() if folder is not None}
