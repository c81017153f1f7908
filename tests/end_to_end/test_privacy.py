"""No library that a command starts keeps an id of the machine or a store of events to send."""

import os
import re
import subprocess
import sys


def test_a_command_and_its_workers_leave_nothing_in_the_home_folder(demo, tmp_path):
    (home := tmp_path / "home").mkdir()
    kept = {k: v for k, v in os.environ.items() if not re.search("TELEMETRY|^XDG_", k)}
    recordings = sorted((demo / "sentences" / "slt").glob("*.flac"))[:2]
    command = ["-m", "phonekit", "segment", *recordings, "--out", tmp_path / "out", "--jobs", "2"]
    subprocess.run([sys.executable, *command], env=kept | {"HOME": str(home)}, check=True)
    assert len(list((tmp_path / "out").glob("*.TextGrid"))) == 2
    assert [file for file in home.rglob("*") if file.is_file()] == []
