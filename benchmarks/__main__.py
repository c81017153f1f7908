"""Run every benchmark, or those whose name has a word in it: `make bench [ONLY=word]`."""

import subprocess
import sys
from pathlib import Path

only = "".join(sys.argv[1:])
failed = []
for file in sorted(Path(__file__).parent.glob("*.py")):
    if only in file.stem and 'if __name__ == "__main__":\n' in file.read_text("utf-8"):
        print(f"\n## {file.stem}\n\n| what | phonekit | beside | ratio | goal |", flush=True)
        print("|---|--:|---|--:|--:|", flush=True)
        if subprocess.run([sys.executable, file], check=False).returncode:
            failed.append(file.name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
