"""From scored spans to the best set that nests."""

from bisect import bisect_right
from collections.abc import Mapping

from alternant.clauses.scheme import Scheme, placement
from alternant.clauses.spans import Clause, outermost_first

WORTH_MARKING = 0.4  # below one half, since rivals for one clause share its probability
RIVALRY = 0.3  # two spans with one label and one start are mostly two guesses at the same clause
COVERING = 0.01  # a character; by the guide, hardly a word lies outside every span

Choice = tuple[float, list[Clause]]


def best_nesting(probabilities: Mapping[Clause, float], scheme: Scheme) -> list[Clause]:
    """The spans with the greatest summed gain of which no two cross or coincide, each where the scheme allows it."""
    best: dict[Clause, Choice] = {}
    for clause in sorted(probabilities, key=lambda clause: clause.end - clause.start):
        inner = {
            other: (gain - RIVALRY * ((other.start, other.label) == (clause.start, clause.label)), chosen)
            for other, (gain, chosen) in best.items()
            if clause.holds(other) and other[:2] != clause[:2] and placement(other, clause) in scheme.allowed
        }
        gain, chosen = _side_by_side(inner)
        best[clause] = (gain + probabilities[clause] - WORTH_MARKING, [clause, *chosen])
    tops = {
        clause: (gain + scheme.main_or_fragment * COVERING * (clause.end - clause.start), chosen)
        for clause, (gain, chosen) in best.items()
        if placement(clause, None) in scheme.allowed
    }
    return outermost_first(_side_by_side(tops)[1])


def _side_by_side(options: Mapping[Clause, Choice]) -> Choice:
    """Weighted interval scheduling."""
    ends: list[int] = []
    upto: list[Choice] = [(0.0, [])]
    for clause in sorted(options, key=lambda clause: clause.end):
        (gain, chosen), (earlier_gain, earlier) = options[clause], upto[bisect_right(ends, clause.start)]
        upto.append(max(upto[-1], (earlier_gain + gain, earlier + chosen), key=lambda choice: choice[0]))
        ends.append(clause.end)
    return upto[-1]
