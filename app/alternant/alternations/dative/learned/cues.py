"""Linear models on named cues: words, WordNet classes and earlier mentions, where the encoder is weak or blind."""

import gzip
import json
from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from alternant.alternations.instance import Instance
from alternant.features import concreteness, form
from alternant.features.animacy import animacy, kinds
from alternant.features.givenness import preceding_words
from alternant.language import lexicon, pronouns
from alternant.language.phrase import Phrase, is_noun
from alternant.language.syntax import word_at

FILE = "cues.json.gz"
_SAME_REFERENT = [
    frozenset(forms.split())
    for forms in (
        "i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "they them their theirs themselves",
        "it its itself",
    )
]
_MENTIONS = {
    "pronoun again": "a form of the pronoun occurs earlier",
    "first pronoun": "no form of the pronoun occurs earlier",
    "head": "its head occurs earlier",
    "synonym": "a synonym of its head occurs earlier",
    "none": "neither its head nor a synonym occurs earlier",
}


class Cues(NamedTuple):
    found: set[str]
    grounds: str = ""  # the weightiest, in words


@cache
def _models(weights: Path) -> dict[str, dict[str, float]]:
    return json.loads(gzip.decompress((weights / FILE).read_bytes()))


def log_odds(weights: Path, model: str, cues: Iterable[str]) -> float:
    known = _models(weights)[model]
    return sum(known.get(cue, 0.0) for cue in sorted(cues))


def _kinds(phrase: Phrase) -> list[str]:
    return [kind for kind, share in kinds(phrase)[0].items() if share >= 0.25] or ["unknown"]


def _phrase_cues(phrase: Phrase) -> set[str]:
    words = [word.lower_ for word in phrase.words] or [""]
    core = phrase.counted or phrase
    found = {"any", f"head {core.lemma}", f"tag {phrase.head.tag_}", f"first {words[0]}", f"ends {core.lemma[-3:]}"}
    found |= {f"word {word}" for word in words[:6]} | {f"kind {kind}" for kind in _kinds(phrase)}
    return found | {str(animacy(phrase).value), f"name {form.is_name(phrase)}", f"length {min(len(words), 6)}"}


def animacy_cues(instance: Instance) -> Cues:
    recipient = instance["recipient"]
    return Cues(_phrase_cues(recipient) | {f"verb {instance.lemma}", instance.variant}, kinds(recipient)[1])


def concreteness_cues(instance: Instance) -> Cues:
    theme = instance["theme"]
    with_verb = {f"verb {instance.lemma} {kind}" for kind in ("", *_kinds(theme))}
    return Cues(_phrase_cues(theme) | concreteness.cues(theme) | with_verb, f"its head is “{theme.head}”")


def relevance_cues(instance: Instance) -> Cues:
    verb, recipient, theme = instance.lemma, instance["recipient"], instance["theme"]
    link = recipient.head.head if instance.variant == "PP" else recipient.head
    last = max(recipient, theme, key=lambda phrase: phrase.span)
    found = {
        instance.variant,
        f"link {link.dep_}",
        f"tag {instance.anchor.tag_}",
        f"after {word_at(instance.anchor, -1)}",
    }
    found |= {f"then {word_at(token, 1)}" for token in last.tokens[-1:]}
    found |= {f"{role} {cue}" for role, phrase in instance.phrases.items() for cue in _phrase_cues(phrase)}
    pairs = product([*_kinds(theme), str(animacy(theme).value)], [*_kinds(recipient), str(animacy(recipient).value)])
    found |= {f"{what} to {whom}" for what, whom in pairs}
    return Cues(found | {f"{verb}: {cue}" for cue in found if " word " not in cue and " ends " not in cue})


def _earlier_mention(phrase: Phrase) -> tuple[str, set[str]]:
    """How the phrase's head was mentioned before, if at all, and cues on its other words."""
    earlier = list(preceding_words(phrase.parse.document, phrase.span.start))
    seen = {lexicon.noun_lemma(word) for word in earlier}
    core = phrase.counted or phrase
    head = lexicon.noun_lemma(core.head.lower_)
    family = next((forms for forms in _SAME_REFERENT if core.head.lower_ in forms), None)
    if family:
        return "pronoun again" if not family.isdisjoint(earlier) else "first pronoun", set()
    content = [word for word in core.before_head if is_noun(word) or word.tag_.startswith("JJ")]
    shared = [lexicon.noun_lemma(word.lower_) in seen for word in content]
    cues = {f"modifiers {'none' if not shared else 'all' if all(shared) else 'some' if any(shared) else 'new'}"}
    if head in seen and head not in pronouns.ANY:
        return "head", cues
    synsets = lexicon.synsets(head)
    is_synonym = not form.is_name(core) and any(len(w) > 3 and not synsets.isdisjoint(lexicon.synsets(w)) for w in seen)
    return "synonym" if is_synonym else "none", cues


def givenness_cues(phrase: Phrase) -> Cues:
    mention, others = _earlier_mention(phrase)
    words = [word.lower_ for word in phrase.words] or [""]
    opener = words[0] if words[0] in pronouns.ANY | pronouns.ARTICLE | pronouns.POSSESSIVE else "other"
    after_head = min(sum(word.i > phrase.head.i for word in phrase.words), 2)
    shape = {"any", f"opens {opener}", f"after head {after_head}", f"length {min(len(words), 4)}", *others}
    shape |= {str(form.definiteness(phrase).value), f"name {form.is_name(phrase)}", f"tag {phrase.head.tag_}"}
    found = shape | {f"{mention}: {cue}" for cue in shape}
    return Cues(found | {f"head {phrase.lemma}", *(f"kind {kind}" for kind in _kinds(phrase))}, _MENTIONS[mention])
