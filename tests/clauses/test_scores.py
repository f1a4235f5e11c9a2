import numpy as np
import pytest

from alternant.clauses.scores import agreement, mistakes, scores
from alternant.clauses.spans import Clause
from tests.clauses.marked import RIGHT, WRONG, marked


def test_precision_recall_and_f1_by_hand():
    found = scores([(marked(WRONG).clauses, marked(RIGHT).clauses)])
    assert (found["overall"].precision, found["overall"].recall, found["overall"].f1.value) == (3 / 4, 3 / 5, 2 / 3)
    assert (found["EMBEDDED"].f1.value, found["MAIN"].f1.value, found["FRAGMENT"].f1.value) == (0.4, 1, None)


def test_agreement_pools_every_pair_and_counts_a_sentence_once():
    right, wrong = marked(RIGHT).clauses, marked(WRONG).clauses
    f1 = agreement([[right, right, wrong], [wrong]])["overall"].f1
    assert (f1.value, f1.n) == (2 * (5 + 3 + 3) / (10 + 9 + 9), 1)


def test_perfect_agreement_on_a_few_sentences_has_a_wide_interval():
    f1 = agreement([[marked(RIGHT).clauses] * 2] * 5)["overall"].f1
    assert f1.low < 0.6 and f1.high == 1


def test_the_interval_covers_when_the_spans_of_a_sentence_fail_together():
    random, covered = np.random.default_rng(0), 0
    ours, theirs = ([Clause(n, end, "EMBEDDED") for n in range(4)] for end in (8, 9))
    for _ in range(300):
        pairs = [
            (ours[:size], (ours if random.random() < 0.85 else theirs)[:size]) for size in random.integers(1, 5, 50)
        ]
        f1 = scores(pairs)["overall"].f1
        covered += f1.low <= 0.85 <= f1.high
    assert 0.92 <= covered / 300 <= 0.985


@pytest.mark.parametrize(
    ("found", "wanted", "kinds"),
    [
        (WRONG, RIGHT, ["EMBEDDED starts too early", "EMBEDDED missed"]),
        ("[M I ask] [S if it is]", "[M I ask [E if it is]]", ["MAIN ends too early", "EMBEDDED labelled SUBORDINATE"]),
        ("[M Go [S despite it] now]", "[M Go despite it now]", ["SUBORDINATE marked where there is none"]),
    ],
)
def test_one_slip_is_one_mistake(found, wanted, kinds):
    assert sorted(mistake.kind for mistake in mistakes(marked(found).clauses, marked(wanted).clauses)) == sorted(kinds)
