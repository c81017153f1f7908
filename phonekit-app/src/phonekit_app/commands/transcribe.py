"""`phonekit transcribe`, and `phonekit.transcribe` for one recording."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from phonekit import Model, PhonekitError, Recording, Tier, digest_of
from phonekit.host import file_digest, registry
from phonekit_app.commands import options
from phonekit_app.commands.align import load_aligner
from phonekit_app.commands.batch import Batch
from phonekit_app.commands.label_task import label_task, opened, suffix_of
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.segment import load_segmenter
from phonekit_app.commands.signature import Usage, command
from phonekit_app.commands.speaker_parts import Spelling
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.transcript import transcript_of
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.output_folder import Labelling
from phonekit_segmenters.recognition import Whisper


@command
def transcribe(
    paths: options.Recordings,
    *,
    out: options.OutFolder,
    words: Annotated[
        bool, "Recognise words with Whisper, and align them. Needs the extra 'neural'."
    ] = False,
    whisper: Annotated[
        str, Usage("NAME"), "For --words: a name on the Hugging Face hub, or a folder."
    ] = Whisper.model,
    language: Annotated[
        str | None, Usage("CODE"), "For --words: as en or tr. By default Whisper's guess."
    ] = None,
    dictionary: options.Dictionary = None,
    rules: options.Rules = None,
    to: options.Format = "TextGrid",
    model: Annotated[
        str | None, Usage("MODEL_OR_RECIPE"), "A phone recogniser. By default the shipped one."
    ] = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[list[Path]]:
    """Recognise the phones or words of recordings that have no transcript.

    >>> [file] = phonekit_app.transcribe("transcribed/s09.wav", out="recognised").value
    >>> [tier.name for tier in phonekit.read_labels(file)]
    ['phones']
    """
    if not words and (language or dictionary or rules or whisper != Whisper.model):
        raise PhonekitError("--language, --dictionary, --rules and --whisper go with --words.")
    recogniser = load_segmenter(model or registry().default("transcribe model"), overrides)
    batch = Batch(paths, out, channel, jobs, scheduler, progress, suffix_of(to))
    labeller, signature = partial(_phones, recogniser), recogniser.digest
    if words:
        spelling, aligner = Spelling(language, dictionary, rules), load_aligner(None)
        spelling.pronounce([])  # a bad file or code fails once, and not for each recording
        listener = Whisper(model=whisper, language=language).loaded()
        labeller = partial(_words, recogniser, listener, spelling, aligner)
        files = [file and file_digest(file) for file in (dictionary, rules)]
        signature = digest_of(signature, aligner.digest, whisper, language, files)
    with batch.running(listener if words else recogniser.system):
        return batch.run(label_task(labeller, f"transcribe {signature}", batch), batch.recordings)


def transcribe_audio(
    audio: str | Path | Recording, *, model: str | Path | None = None, channel: int | None = None
) -> Tier:
    """Return the phones of one recording in IPA, with pauses left empty: `phonekit.transcribe`.

    >>> transcribe_audio("a.wav").name
    'phones'
    """
    recogniser = load_segmenter(model or registry().default("transcribe model"))
    sound = opened(audio, channel)
    tier: Tier = recogniser.system(sound.at(recogniser.rate))
    return tier


def _phones(recogniser: Model, found: Found, audio: AudioFile, _: list[Tier]) -> list[Labelling]:
    return [Labelling(recogniser.system(audio.at(recogniser.rate)))]


def _words(
    recogniser: Model,
    whisper: Whisper,
    spelling: Spelling,
    aligner: Model,
    found: Found,
    audio: AudioFile,
    _: list[Tier],
) -> list[Labelling]:
    phones = recogniser.system(audio.at(recogniser.rate))
    turns, language = whisper.turns(audio, phones)
    spelling = replace(spelling, language=spelling.language or language)
    said = spelling.pronounce([turn.text for turn in turns])
    if not any(each.labels or each.words for each in said.transcripts):
        raise PhonekitError("No words were heard in it.")
    transcript = transcript_of(turns, said.transcripts, audio.duration)
    return [Labelling(aligner.system(audio.at(aligner.rate), transcript))]
