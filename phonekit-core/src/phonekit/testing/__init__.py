"""The contract of each kind of component, as one call: `check_feature("my-feature")`.

Each takes a registered name with its settings, a class, or a component not fitted yet. It raises
one `PluginError` that lists every clause that is broken. `skip` names clauses to leave out.
"""

from phonekit.testing.classifiers import check_classifier
from phonekit.testing.features import check_feature
from phonekit.testing.metrics import check_metric
from phonekit.testing.segmenters import check_segmenter

__all__ = ["check_classifier", "check_feature", "check_metric", "check_segmenter"]
