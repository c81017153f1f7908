"""The examples in docstrings run, among the manual's files and with the packages imported."""

import doctest
import importlib
from pathlib import Path

import numpy as np
import pytest

import phonekit
import phonekit_app

MODULES = sorted(
    ".".join(file.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    for source in Path(__file__).parents[2].glob("phonekit-*/src")
    for file in source.rglob("*.py")
    if ">>> " in file.read_text("utf-8")
)


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, scratch):
    names = {"np": np, "phonekit": phonekit, "phonekit_app": phonekit_app}
    module = importlib.import_module(name)
    result = doctest.testmod(module, extraglobs=names, optionflags=doctest.NORMALIZE_WHITESPACE)
    assert not result.failed
