"""Model formulas: a small subset of R's, read by our own parser so that no user text is ever evaluated.

formula := name "~" sum
sum     := product ("+" product)*
product := crossing ("*" crossing)*
crossing:= atom (":" atom)*
atom    := name | "1" | "(" sum ")" | "(1|" name ")"
"""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NoReturn

from alternant.errors import InputError

Term = tuple[str, ...]  # one column, or the columns of an interaction

MAX_GROUPS = 3
MAX_TERMS = 200
MAX_DEPTH = 20
_TOKEN = re.compile(r"`[^`]+`|[\w.]+|\S")
_NAME = re.compile(r"`[^`]+`|[\w.]*[^\W\d][\w.]*")
_R_NAME = re.compile(r"(?!\.\d)([^\W\d_]|\.)[\w.]*")
_R_KEYWORDS = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA")


def quoted(name: str) -> str:
    """A column's name as R writes it in a formula."""
    if _R_NAME.fullmatch(name) and not _R_KEYWORDS.fullmatch(name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


@dataclass(frozen=True)
class Formula:
    outcome: str
    terms: tuple[Term, ...]
    groups: tuple[str, ...] = ()  # columns with a random intercept
    order: tuple[str, ...] = field(default=(), compare=False)  # the columns as they were first mentioned

    @classmethod
    def of(
        cls, outcome: str, terms: Iterable[Term], groups: Iterable[str] = (), order: Iterable[str] = ()
    ) -> "Formula":
        """In R's order: main effects first, and within an interaction the columns as they were first mentioned."""
        terms, groups = [term for term in terms if term], tuple(dict.fromkeys(groups))
        mentioned = list(dict.fromkeys([*order, *(name for term in terms for name in term)]))
        distinct = dict.fromkeys(tuple(sorted(set(term), key=mentioned.index)) for term in terms)
        formula = cls(outcome, tuple(sorted(distinct, key=len)), groups, tuple(mentioned))
        if len(groups) > MAX_GROUPS:
            raise InputError(f"A model can have at most {MAX_GROUPS} random intercepts; this one has {len(groups)}.")
        if outcome in (*formula.predictors, *groups):
            raise InputError(f"“{outcome}” is the outcome, so it cannot also stand on the right of the formula.")
        return formula

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for term in self.terms for name in term))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.outcome, *self.predictors, *self.groups)))

    def without(self, names: Collection[str]) -> "Formula":
        terms = tuple(term for term in self.terms if not any(name in names for name in term))
        return replace(self, terms=terms, groups=tuple(name for name in self.groups if name not in names))

    def __str__(self) -> str:
        parts = [":".join(map(quoted, term)) for term in self.terms] or ["1"]
        return f"{quoted(self.outcome)} ~ " + " + ".join(parts + [f"(1|{quoted(group)})" for group in self.groups])


def parse_formula(text: str, column: Callable[[str], str] = str) -> Formula:
    """`column` turns a name as typed into the data's own spelling, or refuses it."""
    return _Parser(text, column).formula()


class _Parser:
    def __init__(self, text: str, column: Callable[[str], str]) -> None:
        self._tokens = _TOKEN.findall(text)
        self._at = 0
        self._column = column
        self._groups: list[str] = []
        self._mentioned: list[str] = []

    def formula(self) -> Formula:
        if self._peek(1) != "~":
            self._fail("it must start with the outcome's column and “~”")
        outcome = self._name()
        self._take("~")
        terms = self._sum(0)
        if self._peek():
            self._unexpected()
        return Formula.of(outcome, terms, self._groups, self._mentioned)

    def _sum(self, depth: int) -> list[Term]:
        terms = self._product(depth)
        while self._take("+"):
            terms = self._limited(terms + self._product(depth))
        return terms

    def _product(self, depth: int) -> list[Term]:
        terms = self._crossing(depth)
        while self._take("*"):
            right = self._crossing(depth)
            terms = self._limited(terms + right + self._cross(terms, right))
        return terms

    def _crossing(self, depth: int) -> list[Term]:
        terms = self._atom(depth)
        while self._take(":"):
            terms = self._cross(terms, self._atom(depth))
        return terms

    def _atom(self, depth: int) -> list[Term]:
        """The intercept and a random intercept are the empty term."""
        if self._take("1"):
            return [()]
        if not self._take("("):
            self._mentioned.append(self._name())
            return [(self._mentioned[-1],)]
        if depth >= MAX_DEPTH:
            self._fail(f"its brackets are nested too deeply, more than {MAX_DEPTH}")
        if (self._peek(), self._peek(1)) == ("1", "|"):
            self._at += 2
            self._groups.append(self._name())
            terms: list[Term] = [()]
        else:
            terms = self._sum(depth + 1)
        if not self._take(")"):
            self._unexpected()
        return terms

    def _cross(self, left: list[Term], right: list[Term]) -> list[Term]:
        if () in left or () in right:
            self._fail("“1” and a random intercept cannot be part of an interaction")
        return self._limited([first + second for first in left for second in right])

    def _limited(self, terms: list[Term]) -> list[Term]:
        terms = list(dict.fromkeys(tuple(sorted(set(term))) for term in terms))
        if len(terms) > MAX_TERMS:
            self._fail(f"it has more than {MAX_TERMS} terms")
        return terms

    def _name(self) -> str:
        token = self._peek()
        if not _NAME.fullmatch(token):
            self._unexpected()
        if self._peek(1) == "(":
            self._fail(f"functions such as {token}() are not supported; add the computed values as a column")
        self._at += 1
        return self._column(token.strip("`"))

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead] if self._at + ahead < len(self._tokens) else ""

    def _take(self, token: str) -> bool:
        found = self._peek() == token
        self._at += found
        return found

    def _unexpected(self) -> NoReturn:
        if self._peek() == "|":
            self._fail("only random intercepts, (1|column), are supported; the replication script is ready for slopes")
        self._fail(f"“{self._peek()}” was not expected" if self._peek() else "it ends too early")

    def _fail(self, why: str) -> NoReturn:
        raise InputError(
            f"The formula cannot be read: {why}. Write it like y ~ a + b*c + (1|g), "
            "with `backticks` around a name that has spaces or signs in it."
        )
