"""The few large numbers at the top of a run's report."""

from typing import NamedTuple

from phonekit import Results, Row
from phonekit_app.report.score_tables import baseline_of, best_first, interval, number, tolerances


class Tile(NamedTuple):
    """A large formatted `value`, with its `name` over it and `remarks` under it."""

    name: str
    value: str
    remarks: list[str]


def headline_tiles(results: Results) -> list[Tile]:
    """Return the tiles of a sweep's winner, the recipe's own system and what they compare with.

    A sweep's winner is the one chosen on the development part. To pick it by its test score
    would flatter it, so a sweep without such a part has none.
    """
    own, score = results.rows[0], results.headline
    tiles = [
        _tile(results, row, row.variant, "chosen on the development part")
        for row in results.rows
        if row.variant == results.winner
    ]
    tiles.append(_tile(results, own, own.variant if len(results.rows) > 1 else ""))
    if (baseline := baseline_of(results, own)) and score in baseline.metrics:
        tiles.append(Tile("baseline", number(baseline.metrics[score]), [baseline.variant]))
    if score in own.published:
        tiles.append(Tile("published", number(own.published[score]), ["on the authors' data"]))
    best = best_first(results, results.rows)[0]
    if best is not own and not any(row.sweep for row in results.rows):
        name = f"best of {len(results.rows)} on the test part"
        tiles.append(Tile(name, number(best.metrics.get(score)), [best.variant]))
    return tiles


def _tile(results: Results, row: Row, *remarks: str) -> Tile:
    score = results.headline
    tolerance_ms, ends = tolerances(row).get(score), interval(row.intervals.get(score))
    name = f"{score} within ±{tolerance_ms:g} ms" if tolerance_ms else score
    return Tile(name, number(row.metrics.get(score)), [ends and f"95% interval {ends}", *remarks])
