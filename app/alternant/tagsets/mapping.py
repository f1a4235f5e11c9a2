"""A mapping from one tagset to another, and how it is applied."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from alternant.tagsets.annotation import Annotation
from alternant.tagsets.features import Column, Features, plain

UNKNOWN = "_"  # the result for a tag that the mapping does not know


class Rule(NamedTuple):
    conditions: tuple[tuple[str, str], ...]  # (feature, value); the feature `tag~` takes a pattern
    tag: str
    weight: float = 0.0  # of a context rule's vote
    note: str = ""


@dataclass(frozen=True)
class Step:
    source: str
    target: str
    tags: Sequence[Rule] = ()
    lexicon: Sequence[Rule] = ()
    context: Sequence[Rule] = ()
    patches: Sequence[Rule] = ()
    ignore: Sequence[str] = ()  # regular expressions for the parts of an unlisted source tag that do not matter
    _resolved: dict[tuple[str, str], str] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def _exact(self) -> dict[tuple[str, str], str]:
        rules = [(dict(rule.conditions), rule.tag) for rule in (*self.tags, *self.lexicon)]
        return {(asks["tag"], asks.get("word", "")): tag for asks, tag in rules if "tag" in asks}

    @cached_property
    def _patterns(self) -> list[tuple[str, str, str]]:
        rules = [(dict(rule.conditions), rule.tag) for rule in (*self.lexicon, *self.tags)]
        return [(asks["tag~"].lower(), asks.get("word", ""), tag) for asks, tag in rules if "tag~" in asks]

    @cached_property
    def _listed(self) -> dict[str, str]:
        return {tag.lower(): tag for tag, _ in self._exact} | {tag: tag for tag, _ in self._exact}

    def listed(self, tag: str) -> str:
        for pattern in ("", *self.ignore):
            tag = re.sub(pattern, "", tag, flags=re.IGNORECASE)
            if found := self._listed.get(tag) or self._listed.get(tag.lower()):
                return found
        return tag

    @cached_property
    def _words(self) -> set[str]:
        return {dict(rule.conditions)["word"] for rule in self.lexicon}

    def _look_up(self, tag: str, word: str) -> str:
        key = tag, word if word in self._words else ""
        if key not in self._resolved:
            fitting = (to for pattern, w, to in self._patterns if w in ("", word) and fnmatchcase(tag.lower(), pattern))
            self._resolved[key] = self._exact.get(key) or self._exact.get((tag, "")) or next(fitting, UNKNOWN)
        return self._resolved[key]

    def apply(self, annotation: Annotation) -> Annotation:
        features = Features(annotation)
        features["tag"] = features["tag"].translated(self.listed)
        mapped = Column.of(list(map(self._look_up, features["tag"].values(), map(plain, annotation.words))))
        features["mapped"] = mapped
        for patch in self.patches:
            tokens = features.matching(patch.conditions)
            mapped.codes[tokens] = mapped.numbers.setdefault(patch.tag, len(mapped.numbers))
        return replace(annotation, tags=mapped.values(), tagset=self.target)
