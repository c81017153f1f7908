"""The label formats that come with core."""

from phonekit.hookspecs import Classes, hookimpl


@hookimpl
def phonekit_formats() -> Classes:
    return {
        "textgrid": "phonekit.formats.textgrid:TextGrid",
        "timit": "phonekit.formats.timit:Timit",
        "htk": "phonekit.formats.htk:Htk",
        "mlf": "phonekit.formats.mlf:Mlf",
        "xlabel": "phonekit.formats.xlabel:Xlabel",
        "ctm": "phonekit.formats.ctm:Ctm",
        "audacity": "phonekit.formats.audacity:Audacity",
        "elan": "phonekit.formats.elan:Elan",
        "csv": "phonekit.formats.table:Table",
    }
