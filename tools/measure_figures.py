"""Measure again the accuracy figures that the docs state: `make figures [ONLY=word]`.

Each file in `tools/figures` lists runs. Corpora are folders of `PHONEKIT_TEST_DATA`:

    - recipe: wavelet-src
      corpus: timit-sample
      test_corpus: voxangeles            # optional
      set: {classifier.src.tau: 0.9}     # optional, as --set
      floors:                            # optional: variant -> metric -> least value,
        src: {frame_accuracy: 0.60}      # or greatest where lower is better
"""

import os
import sys
from pathlib import Path

import yaml

import phonekit
from phonekit_app.report.table_formats import markdown_table


def measure(entry: dict, data: Path) -> list[str]:
    """Print one run's table, and return the floors that it misses."""
    folders = {key: data / entry[key] for key in ("corpus", "test_corpus") if key in entry}
    results = phonekit.run(entry["recipe"], overrides=entry.get("set"), **folders)
    title = f"{entry['recipe']} on {entry['corpus']} {entry.get('set') or ''}"
    print(f"## {title}\n\n{markdown_table(results)}\n", flush=True)
    rows = {row.variant: row.metrics for row in results.rows}
    missed = []
    for variant, floors in entry.get("floors", {}).items():
        for metric, floor in floors.items():
            value = rows[variant][metric]
            if value > floor if metric in results.lower_is_better else value < floor:
                missed.append(f"{title}: {variant} has {metric} {value:.4f}, against {floor}")
    return missed


def main(only: str = "") -> None:
    data = Path(os.environ.get("PHONEKIT_TEST_DATA") or sys.exit("Set PHONEKIT_TEST_DATA."))
    missed = [
        miss
        for file in sorted(Path(__file__).parent.glob("figures/*.yaml"))
        for entry in yaml.safe_load(file.read_text("utf-8"))
        if only in f"{file.stem} {entry['recipe']}"
        for miss in measure(entry, data)
    ]
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
