"""SRC on 40,000 atoms of real speech, beside spgl1 on the same problem."""

import harness  # isort: skip

from contextlib import redirect_stdout

import numpy as np
from sklearn.preprocessing import normalize
from spgl1 import spg_lasso

import phonekit
from phonekit.compose.chain import Chain
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_classifiers.sparse.lasso import lasso
from phonekit_classifiers.sparse.library_solvers import RealMatrix

ATOMS, TAU, FRAMES, PEER_FRAMES = 40_000, 0.98, 1000, 30


def main():
    corpus = CorpusSettings(exclude=["sa[12]"]).read(harness.data() / "timit-sample")
    chain = phonekit.build(Chain, ["unit-power", "preemphasis", "wp-erb"])
    values = [chain(each.audio).values for each in corpus.utterances]
    random = np.random.default_rng(0)
    train = random.permutation(np.vstack(values[:72]))[:ATOMS]
    test = normalize(random.permutation(np.vstack(values[72:]))[:FRAMES].astype(float))
    src = phonekit.classifier("src", tau=TAU).fit(train, np.arange(ATOMS) % 2)
    ours = harness.best(lambda: src.predict(test)) / FRAMES

    # The peer gets the dictionary ready-made, and only finds the code.
    dictionary, few, theirs = RealMatrix(src.atoms_.T), test[:PEER_FRAMES], []

    def peer():
        with redirect_stdout(None):
            theirs.extend(spg_lasso(dictionary, x, TAU)[0] for x in few)

    seconds = harness.best(peer, budget=1e-9, warm_up=False) / PEER_FRAMES
    own, other = (
        np.linalg.norm(few - codes @ dictionary.matrix.T, axis=1)
        for codes in (lasso(src.atoms_, few, tau=TAU), np.array(theirs))
    )
    if (own > other + 1e-9).any():
        raise SystemExit("spgl1 reached a lower residual than the exact Lasso.")
    what = f"SRC on {ATOMS:,} atoms, a frame (residual {1 - own.sum() / other.sum():.1%} lower)"
    harness.report(what, ours, "spgl1.spg_lasso", seconds, goal=200)


if __name__ == "__main__":
    main()
