"""The hook through which a plugin adds a corpus layout."""

from phonekit import Classes, hookspec


@hookspec
def phonekit_corpora() -> Classes:  # type: ignore[empty-body]
    """Subclasses of `phonekit_app.CorpusLayout`."""
