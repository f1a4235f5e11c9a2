"""Questions about a parse that more than one alternation asks. They lean on word order, as the parser errs."""

from collections.abc import Collection

from spacy.tokens import Token

from alternant.corpus.document import Span
from alternant.language import lexicon, pronouns
from alternant.language.parse import Parse
from alternant.language.phrase import Phrase, is_word

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
MODALS = frozenset({"can", "ca", "could", "may", "might", "must", "shall", "should", "will", "wo", "would"})
_AUXILIARIES = MODALS | {"am", "are", "is", "was", "were", "do", "does", "did", "have", "has", "had"}
_PASSIVE_AUXILIARIES = frozenset(
    {"am", "are", "is", "was", "were", "be", "been", "being", "'re", "'m", "get", "gets", "got", "gotten", "getting"}
)
_PLEAS = frozenset({"please", "pls", "plz", "kindly"})
_QUESTION_WORDS = frozenset({"who", "whom", "what", "which", "why", "how", "where", "when"})
_CLAUSE_OPENERS = frozenset({"what", "whatever", "whoever", "whomever", "whichever", "whether", "if", "why", "where"})
_CLAUSE_BREAKS = frozenset({"and", "or", "but", "so", "then", "ok", "okay", "well", "oh", "yeah", "yes", "now"})


def child(token: Token, *relations: str) -> Token | None:
    return next((found for found in token.children if found.dep_ in relations), None)


def word_at(token: Token, distance: int) -> str:
    """A neighbour in lower case, or nothing beyond the edge of the sentence."""
    index = token.i + distance
    return token.doc[index].lower_ if 0 <= index < len(token.doc) else ""


def phrase_span(parse: Parse, head: Token, within: Collection[int] | None = None) -> Span:
    """From the first to the last word under `head`, going no further than the token indices `within`."""
    tokens = [token for token in head.subtree if within is None or token.i in within] or [head]
    return trimmed(parse, tokens[0], tokens[-1])


def trimmed(parse: Parse, first: Token, last: Token) -> Span:
    """These tokens without punctuation at the edges, unless it closes or opens something inside."""
    tokens = list(parse.doc[first.i : last.i + 1])
    while len(tokens) > 1 and not is_word(tokens[0]) and not _is_paired(tokens[0], tokens[1:]):
        del tokens[0]
    while len(tokens) > 1 and (tokens[-1].tag_ == "CC" or not is_word(tokens[-1])):
        if _is_paired(tokens[-1], tokens[:-1]):
            break
        del tokens[-1]
    return parse.span_of(tokens[0], tokens[-1])


def _is_paired(mark: Token, others: list[Token]) -> bool:
    partner = {"(": ")", ")": "(", "[": "]", "]": "[", '"': '"', "'": "'", "''": "``"}.get(mark.text)
    return sum(token.text == partner for token in others) % 2 == 1


def before_adverbs(verb: Token) -> Token | None:
    """The token before a verb and any adverbs that precede it."""
    earlier = (verb.doc[index] for index in range(verb.i - 1, -1, -1))
    return next((token for token in earlier if not token.tag_.startswith("RB") or token.lower_ in _PLEAS), None)


def is_passive(verb: Token) -> bool:
    if verb.lower_.endswith(("ing", "s")):
        return False
    before = before_adverbs(verb)
    if before is not None and before.lower_ in _PASSIVE_AUXILIARIES:
        return verb.tag_ not in ("VB", "VBP")  # all I did was give
    if verb.tag_ != "VBN" or (before is not None and before.lower_ in ("have", "has", "had", "having", "'ve", "'d")):
        return False
    if verb.dep_ == "conj" and not child(verb, *SUBJECTS, "aux", "auxpass"):
        return is_passive(verb.head)
    if auxiliary := child(verb, "auxpass"):
        return auxiliary.lower_ != "'s" or not child(verb, "dobj")  # he's given her a lift
    return verb.dep_ in ("acl", "prep") and not child(verb, "aux") and not child(verb, "dative")


def is_imperative(verb: Token) -> bool:
    if lexicon.verb_lemma(verb.lower_) != verb.lower_ or verb.tag_ in ("VBD", "VBN"):
        return False
    before = before_adverbs(verb)
    while before is not None and before.lower_ in {"do", *_PLEAS}:
        is_plea, before = before.lower_ in _PLEAS, before_adverbs(before)
        if is_plea and (before is None or before.lower_ not in ("you", "u", "someone", "anyone", "to")):
            return True
    if before is None:
        return True
    if is_word(before) and before.lower_ not in _CLAUSE_BREAKS:
        # Without punctuation only the parse can tell: "if you need help give me a call".
        is_own_clause = verb.dep_ == "ROOT" and verb.tag_ == "VB" and before.tag_ not in ("TO", "MD")
        return is_own_clause and before.lower_ not in pronouns.SUBJECT | {"you"} and not child(verb, *SUBJECTS, "aux")
    if child(verb, *SUBJECTS) or any(found.lower_ != "do" for found in verb.children if found.dep_ == "aux"):
        return False
    if verb.dep_ == "conj" and verb.head.tag_.startswith("VB") and (before.tag_ == "CC" or verb.head.tag_ == "VB"):
        return is_imperative(verb.head) or _follows_other_form(verb)
    return before.tag_ != "CC" or verb.dep_ == "ROOT"


def _follows_other_form(verb: Token) -> bool:
    """In "it is cheap, so give it a look" the bare verb cannot share the subject of the one before."""
    return verb.head.tag_ in ("VBZ", "VBD") and not any(
        found.tag_ == "VB" for found in verb.head.rights if found != verb
    )


def in_question(verb: Token) -> bool:
    """The verb's clause, or one that it is the infinitive complement of, is a direct question."""
    while verb.dep_ in ("xcomp", "conj") and not child(verb, *SUBJECTS):
        verb = verb.head
    subject = child(verb, *SUBJECTS)
    if subject is not None:
        opener = word_at(subject.left_edge, -2 if word_at(subject.left_edge, -1) in ("n't", "not") else -1)
        inverted = [found for found in verb.lefts if found.i < subject.i and found.dep_ in ("aux", "auxpass")]
        if (inverted and opener in _AUXILIARIES) or (verb.i < subject.i and verb.lower_ in _AUXILIARIES):
            is_condition = verb.dep_ == "advcl" and opener in ("should", "had", "were")
            return not is_condition and not any(word_at(found, -1) in ("nor", "only", "neither") for found in inverted)
    if verb.dep_ not in ("ROOT", "conj"):
        return False
    ending = next((token for token in verb.doc[verb.i :] if token.text[0] in ".?!;"), None)
    if ending is None or "?" not in ending.text:
        return subject is not None and subject.lower_ == "who" and subject.i == 0
    return subject is None or subject.left_edge.lower_ in _QUESTION_WORDS or not _has_question_tag(ending)


def _has_question_tag(mark: Token) -> bool:
    return "," in (word_at(mark, -2), word_at(mark, -3), word_at(mark, -4))


def is_clause(phrase: Phrase) -> bool:
    """A clause, a free relative or a quotation."""
    words = phrase.words
    if not words:
        return False
    first = words[0].lower_
    has_verb = any(word.tag_.startswith(("VB", "MD")) for word in words)
    if first in _CLAUSE_OPENERS or first in ("how", "who", "when"):
        return has_verb or first in ("whether", "if")
    if first in pronouns.SUBJECT or first == "to" or (first == "that" and words[0].tag_ == "IN"):
        return has_verb
    roots = [word for word in words if word.head not in words or word.head == word]
    is_verbal = len(roots) == 1 and roots[0].tag_.startswith("VB") and child(roots[0], *SUBJECTS, "dobj", "aux")
    return bool(is_verbal) and (phrase.tokens[0].is_quote or first not in pronouns.ARTICLE | pronouns.POSSESSIVE)


def is_coordinated(phrase: Phrase) -> bool:
    """Two phrases joined by "and" or "or", rather than one whose modifiers are."""
    head = phrase.head
    conjunct = child(head, "conj")
    if conjunct is None or conjunct not in phrase.words or word_at(head, 1) == "&":
        return False
    return any(word.lower_ in ("and", "or", "nor", "and/or") and word.i > head.i for word in phrase.words)
