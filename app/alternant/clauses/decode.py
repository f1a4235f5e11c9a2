"""From scored spans to the best set that nests."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from alternant.clauses.spans import EMBEDDED, FRAGMENT, MAIN, SUBORDINATE, Clause, nested, outermost_first

WORTH_MARKING = 0.35  # below one half, since rivals for one clause share its probability
RIVALRY = 0.3  # two spans with one label and one start are mostly two guesses at the same clause
COVERING = 0.01  # a character; by the guide, hardly a word lies outside every span

Choice = tuple[float, list[Clause]]


def belongs(clause: Clause, parent: Clause | None) -> bool:
    """Whether the guide lets a span lie directly inside another, or inside none."""
    if parent is None:
        return clause.label != EMBEDDED
    beside_main = parent.label == MAIN and (clause.start == parent.start or clause.end == parent.end)
    return parent.label != FRAGMENT and (clause.label == EMBEDDED or (clause.label == SUBORDINATE and not beside_main))


def follows_the_guide(clauses: Sequence[Clause]) -> bool:
    alone = len(clauses) == 1 or all(clause.label != FRAGMENT for clause in clauses)
    return alone and all(belongs(clause, around[-1] if around else None) for clause, around in nested(clauses))


def best_nesting(probabilities: Mapping[Clause, float], by_the_guide: bool = True) -> list[Clause]:
    """The spans with the greatest summed gain of which no two cross or coincide."""
    gains = {clause: probability - WORTH_MARKING for clause, probability in probabilities.items()}
    best: dict[Clause, Choice] = {}
    for clause in sorted(gains, key=lambda clause: clause.end - clause.start):
        inner = {
            other: (gain - RIVALRY * ((other.start, other.label) == (clause.start, clause.label)), chosen)
            for other, (gain, chosen) in best.items()
            if clause.holds(other) and other[:2] != clause[:2] and (not by_the_guide or belongs(other, clause))
        }
        gain, chosen = _side_by_side(inner)
        best[clause] = (gain + gains[clause], [clause, *chosen])
    if by_the_guide:
        best = {
            clause: (gain + COVERING * (clause.end - clause.start), chosen)
            for clause, (gain, chosen) in best.items()
            if belongs(clause, None)
        }
    return outermost_first(_side_by_side(best)[1])


def _side_by_side(options: Mapping[Clause, Choice]) -> Choice:
    """Weighted interval scheduling."""
    ends: list[int] = []
    upto: list[Choice] = [(0.0, [])]
    for clause in sorted(options, key=lambda clause: clause.end):
        (gain, chosen), (earlier_gain, earlier) = options[clause], upto[bisect_right(ends, clause.start)]
        upto.append(max(upto[-1], (earlier_gain + gain, earlier + chosen), key=lambda choice: choice[0]))
        ends.append(clause.end)
    return upto[-1]
