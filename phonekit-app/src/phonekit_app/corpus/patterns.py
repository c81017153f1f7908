"""Patterns that take a file's name apart."""

import re
from functools import cache

from phonekit import PhonekitError, normalised


def name_fields(utterance_id: str, pattern: str | None) -> dict[str, str]:
    """The `{fields}` of a pattern that fits the end of an id. None fitting gives none."""
    if pattern is None:
        return {}
    tail = "/".join(normalised(utterance_id).split("/")[-1 - pattern.count("/") :])
    match = name_regex(pattern).fullmatch(tail)
    return match.groupdict() if match else {}


@cache
def name_regex(pattern: str) -> re.Pattern[str]:
    """`{label}_{speaker}_*` as a regular expression. Each field takes as little as it can."""
    pieces = re.split(r"\{([A-Za-z_]\w*)\}", pattern)
    literals, fields = pieces[::2], pieces[1::2]
    if not {"label", "speaker"} & set(fields) or len(set(fields)) < len(fields):
        raise PhonekitError(
            f"The pattern {pattern!r} needs {{speaker}} or {{label}}, and each field once, "
            'as in "{label}_{speaker}_{take}".'
        )
    pieces[::2] = [re.escape(literal).replace(r"\*", "[^/]*") for literal in literals]
    pieces[1::2] = [f"(?P<{field}>[^/]+?)" for field in fields]
    return re.compile("".join(pieces))
