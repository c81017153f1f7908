"""`phonekit.kernel`, as new processes meet it."""

import os
import subprocess
import sys

SCRIPT = """
import sys
import phonekit

@phonekit.kernel()
def triangle(n):
    total = 0
    for i in range(n + 1):
        total += i
    return total

print(triangle(100), sum(triangle.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""


def printed(folder, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    done = subprocess.run(
        [sys.executable, folder / "sums.py"], env=environment, capture_output=True, text=True
    )
    assert not done.stderr
    return done.stdout.split()


def test_the_second_process_loads_the_code_and_not_the_compiler(tmp_path):
    (tmp_path / "sums.py").write_text(SCRIPT)
    assert printed(tmp_path)[:2] == ["5050", "0"]
    assert printed(tmp_path) == ["5050", "1", "False"]


def test_it_runs_where_no_folder_can_be_written(tmp_path):
    (tmp_path / "sums.py").write_text(SCRIPT)
    (blocked := tmp_path / "__pycache__").touch()  # a file, which stops even root
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(blocked))
    assert printed(tmp_path, **home)[:2] == ["5050", "0"]
