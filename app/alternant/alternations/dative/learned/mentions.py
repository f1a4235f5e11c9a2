"""Givenness from a short context, as a table has it: cues on how the phrase's words occur there."""

from alternant.alternations.dative.learned.cues import kinds_of
from alternant.features import form
from alternant.features.givenness import preceding_words
from alternant.language import lexicon, pronouns
from alternant.language.phrase import Phrase, is_noun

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
_STEM = 5  # letters, as "donate" and "donation" share


def givenness_cues(phrase: Phrase) -> set[str]:
    earlier = list(preceding_words(phrase.parse.document, phrase.span.start))
    words = [word.lower_ for word in phrase.words] or [""]
    opener = words[0] if words[0] in pronouns.ANY | pronouns.ARTICLE | pronouns.POSSESSIVE else "other"
    after_head = min(sum(word.i > phrase.head.i for word in phrase.words), 2)
    shape = {"any", f"opens {opener}", f"after head {after_head}", f"length {min(len(words), 4)}"}
    shape |= {str(form.definiteness(phrase).value), f"name {form.is_name(phrase)}", f"tag {phrase.head.tag_}"}
    shape |= _echoes(phrase, earlier)
    mention = _mention(phrase.counted or phrase, earlier)
    found = shape | {f"{mention}: {cue}" for cue in shape}
    return found | {f"head {phrase.lemma}", *(f"kind {kind}" for kind in kinds_of(phrase))}


def _mention(phrase: Phrase, earlier: list[str]) -> str:
    """How the head occurs among the earlier words."""
    if family := next((forms for forms in _SAME_REFERENT if phrase.head.lower_ in forms), None):
        return "first pronoun" if family.isdisjoint(earlier) else "pronoun again"
    head = lexicon.noun_lemma(phrase.head.lower_)
    if head in pronouns.ANY:
        return "other pronoun"
    if head in map(lexicon.noun_lemma, earlier):
        return "head"
    if len(head) >= _STEM and any(word.startswith(head[:_STEM]) for word in earlier):
        return "stem"
    synsets = frozenset() if form.is_name(phrase) else lexicon.synsets(head)
    return "synonym" if any(len(word) > 3 and synsets & lexicon.synsets(word) for word in earlier) else "none"


def _echoes(phrase: Phrase, earlier: list[str]) -> set[str]:
    """Whether its other words occur there too."""
    seen = set(map(lexicon.noun_lemma, earlier))
    found = set()
    for place, words in {"before": phrase.before_head, "after": phrase.words[len(phrase.before_head) + 1 :]}.items():
        content = [word for word in words if is_noun(word) or word.tag_.startswith("JJ")]
        shared = [lexicon.noun_lemma(word.lower_) in seen for word in content]
        found.add(f"{place} {'empty' if not shared else 'all' if all(shared) else 'some' if any(shared) else 'new'}")
    core = " ".join(word.lower_ for word in reversed([*phrase.before_head, phrase.head]))
    found.add(f"verbatim {f' {core} ' in ' '.join(['', *earlier, ''])}")
    return found | {f"same form {min(earlier.count(phrase.head.lower_), 2)}"}
