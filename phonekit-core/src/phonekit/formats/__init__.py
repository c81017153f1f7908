"""The label formats that come with core."""

from phonekit.hookspecs import Classes, hookimpl


@hookimpl
def phonekit_formats() -> Classes:
    return {
        "textgrid": "phonekit.formats.textgrid:TextGrid",
        "timit": "phonekit.formats.timit:Timit",
    }
