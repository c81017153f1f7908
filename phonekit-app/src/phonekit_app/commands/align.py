"""`phonekit align`, and `phonekit.align` for one recording."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from phonekit import (
    Model,
    PhonekitError,
    Recording,
    Segmenter,
    Tier,
    Utterance,
    counted,
    load_model,
)
from phonekit.host import registry
from phonekit_app.commands import options
from phonekit_app.commands.batch import Batch, labels_digest
from phonekit_app.commands.batch_tables import own_name
from phonekit_app.commands.corrections import Corrections, realigned
from phonekit_app.commands.label_task import label_task, opened, suffix_of
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.commands.speaker_parts import Spelling, Transcribed, transcribed
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.provenance import our_files, without_files
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.destination import check_writable
from phonekit_app.formats.output_folder import Labelling
from phonekit_segmenters.pronunciation import Pronounced


@command
def align(
    paths: options.Recordings,
    *,
    out: options.OutFolder,
    language: options.Language = None,
    dictionary: options.Dictionary = None,
    rules: options.Rules = None,
    pronouncer: Annotated[Sequence[str], Usage("NAME"), "A plugin to ask before our own."] = (),
    within: Annotated[
        Sequence[str],
        Usage("TIER", ("--within", "--tier")),
        "A tier of one speaker's turns or words, where that is not plain.",
    ] = (),
    corrected: Annotated[
        Path | None, Usage("DIR"), "Learn from the outputs that you corrected."
    ] = None,
    to: options.Format = "TextGrid",
    model: Annotated[
        str | None,
        Usage("MODEL_OR_RECIPE"),
        "A trained aligner, or a recipe that adapts to these recordings. By default 'aligner'.",
    ] = None,
    save_model: Annotated[Path | None, Usage("FILE"), "Keep the aligner, for --model."] = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    progress: options.Progress = False,
) -> Outcome[list[Path]]:
    """Time the words and phones of each recording's transcript, and write TextGrids.

    >>> len(phonekit_app.align("transcribed", out="aligned").value)
    3
    """
    aligner = load_aligner(model, overrides)
    in_place = corrected is not None and corrected.resolve() == out.resolve()
    batch = Batch(paths, out, channel, jobs, scheduler, progress, suffix_of(to), renew=in_place)
    _check_options(aligner, corrected, save_model)
    fixes = Corrections.find(corrected, batch.recordings)
    spelling = Spelling(language, dictionary, rules, pronouncer)
    with batch.running(aligner.system):
        sources = [*batch.recordings, *fixes.other_recordings(batch.recordings)]
        if not within:
            sources = _without_earlier_outputs(sources, fixes)
        read, text = transcribed(sources, spelling, within, channel, batch.failed)
        read = fixes.applied(read, batch.failed)
        wanted = {found.id for found in batch.recordings if not fixes.holds(batch.file_of(found))}
        recordings = [found for found in read if found.id in wanted]
        # It leaves out the batch, so that mending one transcript keeps the other outputs.
        signature = f"align {aligner.digest} {fixes.digest}"
        missing = not all(batch.file_of(found).exists() for found in recordings)
        notes = list(text.notices)
        if read and aligner.training is None and (missing or in_place or save_model):
            aligner = fitted(aligner, [u for found in read for u in found.utterances(aligner.rate)])
            notes += aligner.system.summary().get("notes", [])
        if read and save_model is not None:
            aligner.save(save_model, replace=False)
        task = label_task(partial(_aligned, aligner, spelling), signature, batch)
        done = batch.run(replace(task, inputs=_inputs, title="Aligning"), recordings)
    return replace(done, notes=[*notes, *_write_unknown_words(batch, text), *done.notes])


def align_text(
    audio: str | Path | Recording,
    text: str,
    *,
    language: str | None = None,
    dictionary: str | Path | None = None,
    rules: str | Path | None = None,
    model: str | Path | None = None,
    channel: int | None = None,
) -> dict[str, Tier]:
    """Return the tiers `words` and `phones` of one recording and its text: `phonekit.align`.

    The options are those of the command. A text of phones gives only `phones`.

    >>> list(align_text("a.wav", "Five noisy geese marched across the yard."))
    ['words', 'phones']
    """
    sound = opened(audio, channel)
    listed, table = (None if file is None else Path(file) for file in (dictionary, rules))
    (transcript,) = Spelling(language, listed, table).pronounce([text]).transcripts
    aligner = load_aligner(model)
    sound = sound.at(aligner.rate)
    if aligner.training is None:
        aligner = fitted(aligner, [Utterance("audio", None, sound, transcript=transcript)])
    tier: Tier = aligner.system(sound, transcript)
    return tier.related


def load_aligner(model: str | Path | None, overrides: options.Overrides = ()) -> Model:
    """Return a saved aligner or the recipe of one. By default it is the shipped one."""
    loaded = load_model(model or registry().default("align model"), overrides)
    if not (isinstance(loaded.system, Segmenter) and loaded.system.needs_transcript):
        raise PhonekitError(
            "This model is no aligner. Use it with 'phonekit segment' or 'phonekit classify', "
            "or train one with 'phonekit train hmm-aligner'."
        )
    return loaded


def fitted(aligner: Model, utterances: Sequence[Utterance]) -> Model:
    """Return the model that a recipe becomes by learning from some utterances."""
    with aligner.system.blamed():
        aligner.system.fit(utterances)
    recipe = {"rate": aligner.rate, "segmenter": aligner.system.spec.as_recipe()}
    return Model(recipe, aligner.system, {"corpus": {"utterances": len(utterances)}})


def _check_options(aligner: Model, corrected: Path | None, save: Path | None) -> None:
    """Refuse before the work what would fail after it."""
    if corrected is not None and aligner.training is not None:
        raise PhonekitError("A trained --model learns no more. Leave it out to use --corrected.")
    if save is not None:
        if save.exists():
            raise PhonekitError(f"{save} exists. Move it, or give another --save-model.")
        check_writable(save.parent)


def _without_earlier_outputs(recordings: list[Found], fixes: Corrections) -> list[Found]:
    """Return the recordings without earlier outputs among their labels, if they have others."""
    files = {file for found in recordings for file in found.files}
    outputs = our_files(files) | set(filter(fixes.holds, files))
    bare = (without_files(found, outputs) for found in recordings)
    return [
        new if new.files or new.turns else old for old, new in zip(recordings, bare, strict=True)
    ]


def _write_unknown_words(batch: Batch, text: Pronounced) -> list[str]:
    """Write the list of unknown words, and return a note if it has any."""
    name = own_name(batch.journal, "unknown-words", ".txt")
    batch.journal.write(name, "unknown-words", text.unknown_words.encode())
    note = f"{batch.out / name} lists {counted(len(text.unknown), 'word')} to check."
    cure = "Mend it, and give it back as --dictionary with a new --out."
    return [f"{note} {cure}"] if text.unknown else []


def _inputs(found: Transcribed) -> list[str]:
    return [*labels_digest(found), *(part.digest for part in found.parts)]


def _aligned(
    aligner: Model, spelling: Spelling, found: Transcribed, audio: AudioFile, tiers: list[Tier]
) -> list[Labelling]:
    return [
        part.aligned(aligner) if part.reference is None else realigned(part, aligner, spelling)
        for part in found.parts
    ]
