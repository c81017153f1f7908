"""Continuous phone recognition."""

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_segmenters() -> Classes:
    return {"phone-loop": f"{__name__}.phone_loop:PhoneLoop"}
