"""The three adapters that core registers, through the same hooks as any plugin."""

from phonekit.plugins import Classes, hookimpl


@hookimpl
def phonekit_features() -> Classes:
    return {"stack": "phonekit.compose.chain:Stack"}


@hookimpl
def phonekit_classifiers() -> Classes:
    return {"pool": "phonekit.compose.pool:Pool"}


@hookimpl
def phonekit_segmenters() -> Classes:
    return {"model": "phonekit.models.pretrained:Pretrained"}
