"""The suffixes of audio and video files."""

AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".sph", ".nist", ".aif", ".aiff", ".aifc", ".au", ".caf", ".w64", ".rf64"),
    *(".ogg", ".oga", ".opus", ".mp3", ".m4a", ".m4b", ".aac", ".wma", ".amr", ".mka", ".weba"),
)
VIDEO_SUFFIXES = (".mp4", ".mov", ".webm", ".mkv", ".m4v", ".3gp", ".avi", ".wmv", ".mts")
MEDIA_SUFFIXES = AUDIO_SUFFIXES + VIDEO_SUFFIXES
"""Of two files with one name, the one whose suffix comes first here is the better recording."""


def without_media_suffix(name: str) -> str:
    """Return a file's name without its audio or video suffixes.

    >>> without_media_suffix("SA1.WAV.wav")
    'SA1'
    """
    while name.lower().endswith(MEDIA_SUFFIXES):
        name = name.rpartition(".")[0]
    return name
