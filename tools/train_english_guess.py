"""Train the network that guesses English words on CMUdict, and score it on held-out words.

    python tools/train_english_guess.py

Words are held out by their first five letters, so that no inflection of one is trained on.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

import jiwer
import numpy as np
import torch
from torch import nn

from phonekit_segmenters.pronunciation.english import cmudict
from phonekit_segmenters.pronunciation.english_guess import (
    LETTERS,
    MEMORY,
    REACH,
    WEIGHTS,
    letter_windows,
    predicted_phones,
)

EMBEDDING, HIDDEN, EPOCHS, BATCH = 20, 320, 6, 512
LEAST_COUNT = 30  # a letter's rarer values are those of abbreviations
Entry = tuple[str, list[str]]


def aligned(word: str, phones: Sequence[str], cost: dict[tuple[str, str], float]) -> list[str]:
    """Return the phones that each letter stands for, by the cheapest alignment, or nothing."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    bare = [phone.rstrip("012") for phone in phones]
    for letter in word:
        ahead: dict[int, tuple[float, list[str]]] = {}
        for start, (total, outputs) in best.items():
            for end in range(start, min(start + 2, len(phones)) + 1):
                step = total + cost.get((letter, " ".join(bare[start:end])), 9 + 3 * (end - start))
                if end not in ahead or step < ahead[end][0]:
                    ahead[end] = (step, [*outputs, " ".join(phones[start:end])])
        best = ahead
    return best.get(len(phones), (0.0, []))[1]


def letter_costs(entries: Sequence[Entry]) -> dict[tuple[str, str], float]:
    """Learn -log P(phones | letter) by Viterbi training, from words with a phone a letter."""
    pairs = [(word, phones) for word, phones in entries if len(word) == len(phones)]
    for _ in range(4):
        counts = Counter(
            (letter, re.sub(r"\d", "", output))
            for word, outputs in pairs
            for letter, output in zip(word, outputs, strict=False)
        )
        letters = Counter(letter for letter, _ in counts.elements())
        cost = {pair: float(np.log(letters[pair[0]] / count)) for pair, count in counts.items()}
        cost = {(letter, ""): 3.0 for letter in LETTERS} | cost
        pairs = [(word, aligned(word, phones, cost)) for word, phones in entries[::12]]
    return cost


def examples(entries: Sequence[Entry]) -> tuple[list[str], torch.Tensor]:
    """Return the outputs, and for each letter its window, history, stress so far and output."""
    cost = letter_costs(entries)
    words = [(word, aligned(word, phones, cost)[::-1]) for word, phones in entries]
    counts = Counter(output for _, outputs in words for output in outputs)
    outputs = [" ", *sorted(output for output, count in counts.items() if count >= LEAST_COUNT)]
    code = {output: index for index, output in enumerate(outputs)}
    rows = []
    for word, said in words:
        if said and all(output in code for output in said):
            path = [0] * MEMORY + [code[output] for output in said]
            for i, window in enumerate(letter_windows(word)[::-1].tolist()):
                stressed = "1" in "".join(said[:i])
                rows.append([*window, *path[i : i + MEMORY], stressed, path[i + MEMORY]])
    return outputs, torch.tensor(rows)


def train(entries: Sequence[Entry]) -> dict[str, np.ndarray]:
    """Return the weights that `predicted_phones` takes."""
    torch.manual_seed(0)
    outputs, rows = examples(entries)
    window = 2 * REACH + 1
    tables = nn.ModuleList(nn.Embedding(n, EMBEDDING) for n in (len(LETTERS), len(outputs), 2))
    first = nn.Linear((window + MEMORY + 1) * EMBEDDING, HIDDEN, bias=False)
    second, last = nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, len(outputs))
    layers = nn.Sequential(nn.Flatten(), first, nn.ReLU(), second, nn.ReLU(), last)
    optimiser = torch.optim.AdamW([*tables.parameters(), *layers.parameters()], weight_decay=0.05)
    steps = EPOCHS * (len(rows) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in rows[torch.randperm(len(rows))].split(BATCH):
            *inputs, target = batch.split([window, MEMORY, 1, 1], dim=1)
            embedded = torch.cat([table(x) for table, x in zip(tables, inputs, strict=True)], 1)
            optimiser.zero_grad()
            nn.functional.cross_entropy(layers(embedded), target[:, 0]).backward()
            optimiser.step()
            schedule.step()
    # Each embedding is multiplied into the first layer, which leaves only rows to add up.
    slots = first.weight.T.reshape(-1, EMBEDDING, HIDDEN)
    weights = {
        "letters": tables[0].weight @ slots[:window],
        "history": tables[1].weight @ slots[window:-1],
        "stressed": tables[2].weight @ slots[-1],
        "hidden": second.weight.T,
        "hidden_bias": second.bias,
        "output": last.weight.T,
        "output_bias": last.bias,
    }
    arrays = {name: value.detach().numpy().astype(np.float16) for name, value in weights.items()}
    return {"outputs": np.array(outputs), **arrays}


def is_held_out(word: str) -> bool:
    return zlib.crc32(word[:5].encode()) % 40 == 0


def main() -> None:
    words = [word for word in cmudict() if re.fullmatch("[a-z']+", word)]
    weights = train([(word, cmudict()[word].split()) for word in words if not is_held_out(word)])
    np.savez_compressed(WEIGHTS, allow_pickle=False, **weights)
    weights = {k: v if k == "outputs" else v.astype(np.float32) for k, v in weights.items()}
    held_out = list(filter(is_held_out, words))
    guessed = [" ".join(predicted_phones(word, weights)) for word in held_out]
    for name, ignored in (("with stress", "$^"), ("without stress", r"\d")):
        truth = [re.sub(ignored, "", cmudict()[word]) for word in held_out]
        guesses = [re.sub(ignored, "", guess) for guess in guessed]
        right = np.mean([a == b for a, b in zip(truth, guesses, strict=True)])
        errors = jiwer.wer(truth, guesses)
        print(f"{len(truth)} words, {name}: {right:.3f} right, phone error rate {errors:.3f}")


if __name__ == "__main__":
    main()
