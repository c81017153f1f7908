from .batch import Pronounced as Pronounced
from .batch import pronounce as pronounce
from .dictionary import UNKNOWN_SPEECH as UNKNOWN_SPEECH
from .pronouncer import Pronouncer as Pronouncer
