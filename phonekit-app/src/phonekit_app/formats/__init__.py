"""Audio and label files: reading, repairing and writing them."""

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_formats() -> Classes:
    return {
        "textgrid": "phonekit_app.formats.textgrid:TextGrid",
        "timit": "phonekit_app.formats.timit:Timit",
        "htk": "phonekit_app.formats.htk:Htk",
        "mlf": "phonekit_app.formats.mlf:Mlf",
        "xlabel": "phonekit_app.formats.xlabel:Xlabel",
        "ctm": "phonekit_app.formats.ctm:Ctm",
        "audacity": "phonekit_app.formats.audacity:Audacity",
        "elan": "phonekit_app.formats.elan:Elan",
        "srt": "phonekit_app.formats.subtitles:SubRip",
        "vtt": "phonekit_app.formats.subtitles:WebVtt",
        "json": "phonekit_app.formats.mfa_json:MfaJson",
        "whisper": "phonekit_app.formats.whisper:Whisper",
        "emu": "phonekit_app.formats.emu:Emu",
        "partitur": "phonekit_app.formats.partitur:Partitur",
        "csv": "phonekit_app.formats.table:Table",
    }


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {
        "audio opener": f"{__name__}.audio:AudioFile",
        "audio reader": f"{__name__}.audio:read_audio",
        "label reader": f"{__name__}.labels:read_labels",
        "label writer": f"{__name__}.labels:write_labels",
    }
