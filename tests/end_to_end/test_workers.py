"""Real worker processes, local and on a Dask cluster, and what their deaths and ours leave."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import phonekit
from toys import write_corpus, write_tones

MIXED = {
    "features": [{"noise": {"snr_db": -5}}, "mfcc", "centre"],
    "classifier": {"forest": {"n_estimators": 3}},
    "variants": {"spy": {"segmenter": "spy"}},
}


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def numbers(results):
    return [(row.metrics, row.intervals) for row in (*results.rows, *results.baselines)]


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.TextGrid")}


@pytest.fixture
def segment(toys, tmp_path):
    """Start `phonekit segment` with the toy segmenter, as a process of its own."""
    (recipe := tmp_path / "ticks.yaml").write_text("segmenter: ticks")

    def start(*arguments):
        command = [sys.executable, "-m", "phonekit", "segment", "--plugin", toys, "--model", recipe]
        return subprocess.Popen(
            [*map(str, command), *map(str, arguments)],
            env=os.environ | {"TOY_LOG": str(tmp_path / "log")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return start


def test_the_numbers_do_not_depend_on_the_jobs(toys, tones, tmp_path, monkeypatch):
    found = []
    for jobs in (1, 2):
        monkeypatch.setenv("PHONEKIT_CACHE", str(tmp_path / str(jobs)))
        found.append(numbers(phonekit.run(MIXED, corpus=tones, jobs=jobs)))
    assert found[0] == found[1]


def test_a_component_may_ask_to_stay_in_one_process(toys, tones, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(log := tmp_path / "log"))
    phonekit.run({"segmenter": "alone"}, corpus=tones, jobs=2)
    assert set(log.read_text().splitlines()) == {f"ticks {os.getpid()}"}


def test_a_file_that_kills_its_worker_is_listed_and_the_rest_is_done(segment, tones, tmp_path):
    write_tones(tones / "bob" / "deadly.wav", ms=250)
    process = segment(tones, "--out", tmp_path / "out", "--jobs", 2, "--set", "dies_at_ms=1000")
    said = process.communicate()[0]
    assert (process.returncode, len(contents(tmp_path / "out"))) == (3, 8)
    assert "deadly.wav: Its worker process died" in said


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_leaves_whole_files_and_goes_on(segment, tmp_path, stop):
    corpus, out = write_corpus(tmp_path / "tones", each=6), tmp_path / "out"
    arguments = (corpus, "--out", out, "--jobs", 2, "--set", "pause_s=0.15")
    process = segment(*arguments)
    until(lambda: contents(out))
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[0]
    first = contents(out)
    again = segment(*arguments)
    assert f"kept {len(first)} from before" in again.communicate()[0]
    assert again.returncode == 0
    assert (len(contents(out)), len(set(contents(out).values()))) == (24, 1)


def test_align_goes_on_to_the_same_result_after_a_kill(cli, demo, tmp_path):
    sentences = (Path(__file__).parents[2] / "tools" / "demo_sentences.txt").read_text().split("\n")
    for copy in "abc":
        for audio in (demo / "sentences").glob("*/*.flac"):
            (folder := tmp_path / "in" / copy).mkdir(parents=True, exist_ok=True)
            text = sentences[int(audio.stem[1:]) - 1]
            Path(shutil.copy(audio, folder)).with_suffix(".txt").write_text(text)
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    assert cli("align", tmp_path / "in", "--out", whole, "--jobs", 1).code == 0
    command = [sys.executable, "-m", "phonekit", "align", tmp_path / "in", "--out", killed]
    process = subprocess.Popen([*command, "--jobs", "1"], stderr=subprocess.DEVNULL)
    until(lambda: any(killed.rglob("*.TextGrid")))
    process.kill()
    process.wait()
    assert 0 < len(contents(killed)) < len(contents(whole))
    assert cli("align", tmp_path / "in", "--out", killed, "--jobs", 1).code == 0
    assert contents(killed) == contents(whole)
    for table in ("recordings.csv", "boundaries.csv"):
        assert (killed / table).read_bytes() == (whole / table).read_bytes()


@pytest.fixture
def cluster():
    """A scheduler and two worker processes on loopback, which are restarted when they die."""
    distributed = pytest.importorskip("distributed")
    import dask

    # By default it gives a worker up for good if that is restarting 15 s after an earlier death.
    with (
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as started,
    ):
        yield started


def test_a_clusters_late_workers_get_work_and_relative_paths_hold(segment, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    write_corpus(tmp_path / "many", each=10)
    with distributed.LocalCluster(
        n_workers=0, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        arguments = ("--scheduler", cluster.scheduler_address, "--set", "pause_s=0.2")
        with monkeypatch.context() as patch:  # only the command starts in that folder
            patch.chdir(tmp_path)
            process = segment("many", "--out", "out", *arguments)
        until(lambda: len(cluster.scheduler.tasks) == 4)
        cluster.new_spec["options"]["nthreads"] = 8
        cluster.scale(1)
        until(lambda: len(cluster.scheduler.tasks) > 4)
        process.communicate()
    assert (process.returncode, len(contents(tmp_path / "out"))) == (0, 40)


def test_a_cluster_gives_the_local_numbers_and_outlives_its_workers(
    cluster, cli, segment, tones, demo, tmp_path, monkeypatch
):
    address = cluster.scheduler_address
    remote = numbers(phonekit.run(MIXED, corpus=tones, scheduler=address))
    monkeypatch.setenv("PHONEKIT_CACHE", str(tmp_path / "another cache"))
    assert remote == numbers(phonekit.run(MIXED, corpus=tones, jobs=1))

    monkeypatch.chdir(tmp_path)  # which is not the workers' directory
    assert cli("features", "plp", "tones", "--out", "f", "--scheduler", address).code == 0
    assert len(list((tmp_path / "f").rglob("*.npz"))) == 8

    spoken = tmp_path / "spoken"
    spoken.mkdir()
    for audio in sorted((demo / "sentences" / "slt").glob("*.flac"))[:2]:
        phones = audio.with_suffix(".phn").read_text().split()[2::3]
        Path(shutil.copy(audio, spoken)).with_suffix(".lab").write_text(" ".join(phones))
    assert cli("align", spoken, "--out", tmp_path / "there", "--scheduler", address).code == 0
    assert cli("align", spoken, "--out", tmp_path / "here", "--jobs", 1).code == 0
    assert contents(tmp_path / "there") == contents(tmp_path / "here") != {}

    out = tmp_path / "killed"
    process = segment(tones, "--out", out, "--scheduler", address, "--set", "pause_s=0.5")
    until(lambda: contents(out))
    os.kill(cluster.workers[0].pid, signal.SIGKILL)
    process.communicate()
    assert (process.returncode, len(contents(out))) == (0, 8)
    assert not (tmp_path / "log").exists()  # nothing was segmented by the command itself

    write_tones(tones / "bob" / "deadly.wav", ms=250)
    out = tmp_path / "deadly"
    process = segment(tones, "--out", out, "--scheduler", address, "--set", "dies_at_ms=1000")
    assert "deadly.wav: Its worker process died" in process.communicate()[0]
    assert (process.returncode, len(contents(out))) == (3, 8)
