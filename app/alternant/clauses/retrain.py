"""Learning a team's own convention from its corrected sentences. Only the last layer changes, so NumPy is enough."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from alternant.clauses.annotator import Annotator, likenesses, one_thread, softmax
from alternant.clauses.chart import PHRASE_SCALE, SpanChart, charts
from alternant.clauses.network import SHIPPED, Floats
from alternant.clauses.scheme import Scheme
from alternant.clauses.scores import SpanScore, scores
from alternant.clauses.spans import LABELS, Clause, Sentence, words
from alternant.errors import InputError

FEWEST, MOST = 50, 5_000  # sentences; more than this teach a last layer nothing further
HELD_OUT = 0.2
PULL = 1000.0  # towards the shipped weights, so that a few sentences cannot undo what the model knows
PHRASE_PULL = 10.0  # weaker, so that a known kind of phrase is the first thing to be given a label
OPENER_PULL = 0.3  # weaker still, since what is learned of one opening word changes no other run
# A span that the shipped model all but rules out is what shows the team's convention, so it counts several times.
UNFORESEEN, EMPHASIS = 0.05, 3
# Most runs of words are plainly nothing. A sample of them stands for the rest.
PLAIN, PHRASE_LIKE, SAMPLED = 0.002, 0.1, 0.03


class Retrained(NamedTuple):
    annotator: Annotator
    trained_on: int
    held_out: int
    old: dict[str, SpanScore]
    new: dict[str, SpanScore]


def draw(text: str) -> float:
    """From 0 to 1, by the text alone: a sentence held out once is always held out, and so are its copies."""
    return int.from_bytes(blake2b(" ".join(text.casefold().split()).encode(), digest_size=4).digest()) / 2**32


def retrain(
    sentences: Sequence[Sentence],
    current: Annotator,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Retrained:
    """A new annotator, and how it and the current one do on corrected sentences that neither has learned from."""
    usable = sorted((sentence for sentence in sentences if words(sentence.text)), key=lambda s: draw(s.text))
    held_out = [sentence for sentence in usable if draw(sentence.text) < HELD_OUT]
    training = usable[len(held_out) :][:MOST]
    if len(usable) < FEWEST or not held_out or not training:
        raise InputError(
            f"Retraining needs at least {FEWEST} different corrected sentences, and there are {len(usable)}."
        )
    held_out = held_out[: MOST // 4]
    total = len(training) + len(held_out)
    annotator = fit(training, lambda done: on_progress(done, total))
    pairs = []
    for done, sentence in enumerate(held_out, len(training) + 1):
        text = sentence.text
        with one_thread():
            read = {network: list(charts(text, network)) for network in {current.network, annotator.network}}
        found = [model.annotate(text, read[model.network]) for model in (current, annotator)]
        pairs.append([(one.clauses, sentence.clauses) for one in found])
        on_progress(done, total)
    old, new = map(scores, zip(*pairs, strict=True))
    return Retrained(annotator, len(training), len(held_out), old, new)


@one_thread()
def fit(sentences: Sequence[Sentence], on_read: Callable[[int], None] = lambda done: None) -> Annotator:
    from scipy import sparse  # slow to import, and the site reads this module's limits
    from scipy.optimize import minimize

    prior, random, rows = Annotator.shipped().weights, np.random.default_rng(0), []
    for done, sentence in enumerate(sentences, 1):
        rows += [_examples(chart, _on_words(sentence), prior, random) for chart in charts(sentence.text)]
        on_read(done)
    features, openers, labels, copies = map(np.concatenate, zip(*rows, strict=True))
    shipped, wanted = features @ prior, np.eye(prior.shape[1], dtype=np.float32)[labels]
    copies[(labels > 0) & (softmax(shipped)[wanted > 0] < UNFORESEEN)] *= EMPHASIS

    # Each column is divided by the root of its pull, so that one penalty serves all and the search settles sooner.
    scale = np.where(np.arange(len(prior)) < len(SHIPPED.labels), PULL, PHRASE_PULL).astype(np.float32) ** -0.5
    alike, dense = sparse.coo_array(likenesses(features, SHIPPED)), features * scale
    seen, groups = np.unique(openers, return_inverse=True)
    width = alike.shape[1]
    opened = sparse.csr_array(
        (alike.data * OPENER_PULL**-0.5, (alike.row, groups[alike.row] * width + alike.col)),
        shape=(len(labels), len(seen) * width),
    )

    def parts(flat: np.ndarray) -> list[Floats]:
        return np.split(flat.astype(np.float32).reshape(-1, prior.shape[1]), [len(prior)])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        general, particular = parts(flat)
        chances = softmax(shipped + dense @ general + opened @ particular)
        surprise = -copies @ np.log(chances[wanted > 0].astype(float) + 1e-30)
        errors = (chances - wanted) * copies[:, None]
        return surprise + flat @ flat / 2, np.vstack([dense.T @ errors, opened.T @ errors]).ravel() + flat

    start = np.zeros((len(prior) + opened.shape[1]) * prior.shape[1])
    general, particular = parts(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x)
    by_opener = dict(zip(seen.tolist(), np.split(particular * OPENER_PULL**-0.5, len(seen)), strict=True))
    scheme = Scheme.followed_in([sentence.clauses for sentence in sentences])
    return Annotator(prior + general * scale[:, None], scheme, by_opener)


def _on_words(sentence: Sentence) -> list[Clause]:
    """Imported spans may take in punctuation at their edges."""
    word_spans = words(sentence.text)
    touched = [
        ([w for w in word_spans if w.end > start and w.start < end], label) for start, end, label in sentence.clauses
    ]
    return [Clause(inside[0].start, inside[-1].end, label) for inside, label in touched if inside]


def _examples(
    chart: SpanChart, clauses: Sequence[Clause], prior: Floats, random: np.random.Generator
) -> tuple[Floats, np.ndarray, np.ndarray, Floats]:
    labels = np.zeros(len(chart.starts), dtype=np.int64)
    for start, end, label in clauses:
        labels[(chart.starts == start) & (chart.ends == end)] = 1 + LABELS.index(label)
    phrases = chart.features[:, len(SHIPPED.labels) :].max(1) / PHRASE_SCALE
    telling = (labels > 0) | (phrases > PHRASE_LIKE) | (softmax(chart.features @ prior)[:, 0] < 1 - PLAIN)
    kept = telling | (random.random(len(labels)) < SAMPLED)
    copies = np.where(telling, 1, 1 / SAMPLED).astype(np.float32)
    return chart.features[kept], chart.openers[kept], labels[kept], copies[kept]
