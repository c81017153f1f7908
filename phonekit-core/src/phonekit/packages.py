"""The project's own distributions."""

OWN_PACKAGES = (
    "phonekit-core",
    "phonekit-features",
    "phonekit-classifiers",
    "phonekit-segmenters",
    "phonekit-app",
    "phonekit",
)
"""Their names, so that a message can say which one is missing."""
