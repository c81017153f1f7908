from .whisper import Whisper as Whisper
