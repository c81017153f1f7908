"""From text to phones: `pronounce`, and the pronouncers that it chains."""

from typing import Any

import lazy_loader

from phonekit import Classes, hookimpl, hookspec

# Without its `__dir__`, which would hide the hooks.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def phonekit_hooks() -> dict[str, Any]:
    @hookspec
    def phonekit_pronouncers() -> Classes:  # type: ignore[empty-body]
        """Subclasses of `Pronouncer`."""

    return {"pronouncer": phonekit_pronouncers}


@hookimpl
def phonekit_pronouncers() -> Classes:
    return {
        "dictionary": f"{__name__}.dictionary:Dictionary",
        "rules": f"{__name__}.letter_table:Rules",
        "cmudict": f"{__name__}.english:Cmudict",
        "english-guess": f"{__name__}.english_guess:EnglishGuess",
        "espeak": f"{__name__}.espeak:Espeak",
        "language-rules": f"{__name__}.letters:LanguageRules",
        "letters": f"{__name__}.letters:Letters",
    }
