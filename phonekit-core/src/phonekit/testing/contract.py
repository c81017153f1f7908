"""Running a contract's clauses, and the clauses that all kinds share."""

import copy
import json
import pickle
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import cloudpickle
import numpy as np

from phonekit.data import Array
from phonekit.errors import PhonekitError, PluginError, suggest
from phonekit.kinds import Component
from phonekit.models.archive import read_archive
from phonekit.models.model import Model
from phonekit.plugins import build


class BreachError(Exception):
    """Says what a component did, in words that follow its name."""


def require(held: object, otherwise: str) -> None:
    if not held:
        raise BreachError(otherwise)


def require_close(one: Array, other: Array, otherwise: str) -> None:
    """Equal but for rounding in float32, which depends on how work is batched."""
    scale = np.abs(one[np.isfinite(one)]).max(initial=0)
    same = one.shape == other.shape and np.allclose(one, other, rtol=1e-3, atol=1e-4 * scale)
    require(same, otherwise)


@contextmanager
def given(what: str) -> Iterator[None]:
    """Say on which input a clause broke."""
    try:
        yield
    except Exception as error:
        raise BreachError(f"given {what}: {_reason(error)}") from error


class Contract:
    """Each of `clauses` is a method of that name. Define `fit` and `output`."""

    base: ClassVar[type[Component]]
    clauses: ClassVar[tuple[str, ...]]

    def __init__(self, component: object, settings: Mapping[str, Any]) -> None:
        if settings and not isinstance(component, str):
            raise PhonekitError("Settings go with a name. Give a component's to its constructor.")
        self._recipe = {component: settings} if isinstance(component, str) else component

    def new(self) -> Any:
        recipe = self._recipe
        return build(self.base, recipe() if isinstance(recipe, type) else copy.deepcopy(recipe))

    def fit(self, component: Any) -> Any:
        return component

    def output(self, component: Any) -> Array:
        """What a fitted component makes of ordinary input, which is read-only."""
        raise NotImplementedError

    @cached_property
    def fitted(self) -> Any:
        return self.fit(self.new())

    @cached_property
    def expected(self) -> Array:
        return self.output(self.fitted)

    def check(self, skip: Collection[str]) -> None:
        for name in skip:
            if name not in self.clauses:
                raise PhonekitError(f"There is no clause '{name}'. {suggest(name, self.clauses)}")
        title, broken = self.new().title, {}
        for name in ("ordinary_input", *(name for name in self.clauses if name not in skip)):
            try:
                getattr(self, name)()
            except Exception as error:
                broken[name] = error
                if name == "ordinary_input":  # the others would all say the same
                    break
        if broken:
            lines = [f"- {name}: {_reason(error)}" for name, error in broken.items()]
            message = "\n".join([f"The {title} breaks its contract:", *lines])
            raise PluginError(message) from next(iter(broken.values()))

    def ordinary_input(self) -> None:
        require(not np.isnan(self.expected).any(), "its output holds NaN")

    def determinism(self) -> None:
        """It comes after the other inputs, so that what a call leaves behind shows too."""
        again = np.array_equal(self.output(self.fitted), self.expected)
        require(again, "a second call on the same input gives other numbers")
        twin = np.array_equal(self.output(self.fit(self.new())), self.expected)
        require(twin, "one built the same way gives other numbers. Draw from a `seed` parameter")

    def saving(self) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder, "checked.model")
            Model({}, self.fitted).save(path)
            with path.open("rb") as file:
                state = read_archive(file, path)["state"]
        loaded = self.new()
        for name, part in loaded.walk():
            if name in state:
                part.set_state(state[name])
        with given("its saved state, which is the attributes that end in _"):
            require_close(self.expected, self.output(loaded), "it gives other numbers")
        json.dumps(self.fitted.summary(), default=lambda array: array.tolist())

    def workers(self) -> None:
        if not self.fitted.needs_single_process:
            copied = pickle.loads(cloudpickle.dumps(self.fitted))
            require_close(self.expected, self.output(copied), "a copy in a worker differs")


def _reason(error: Exception) -> str:
    if isinstance(error, BreachError | PhonekitError):
        return str(error)
    return f"raised {type(error).__name__}: {error}"
