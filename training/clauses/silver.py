"""More training sentences: spaCy's transformer parses, turned into as much of UD as the rules read."""

from dataclasses import replace

from spacy.tokens import Doc

from alternant.clauses.spans import MAIN, nested, words
from training.clauses import grammar
from training.clauses.examples import Example, Syntax, from_tree
from training.clauses.trees import Token, Tree

BARE_INFINITIVE_VERBS = {"let", "make", "have", "help", "see", "hear", "watch", "feel", "notice"}
RELATIONS = {
    "ROOT": "root",
    "acomp": "xcomp",
    "attr": "obj",
    "auxpass": "aux",
    "csubjpass": "csubj",
    "dobj": "obj",
    "intj": "discourse",
    "neg": "advmod",
    "npadvmod": "obl",
    "nsubjpass": "nsubj",
    "oprd": "xcomp",
    "preconj": "cc",
    "relcl": "acl:relcl",
}


def attach(token: Token, head: Token | None, relation: str) -> None:
    if token.head:
        token.head.children.remove(token)
    token.head, token.relation = head, relation
    if head:
        head.children = sorted([*head.children, token], key=lambda child: child.index)


def demote_preposition(preposition: Token) -> None:
    """In UD the object heads the phrase."""
    for extra in preposition.having("pcomp"):
        if extra.upos == "ADP" and not extra.children:  # "because of"
            attach(extra, preposition, "fixed")
    objects = preposition.having("pobj", "pcomp")
    if not objects or not preposition.head:
        return
    head, nominal = objects[0], preposition.head.upos in ("NOUN", "PROPN", "PRON")
    if head.lemma == "order" and preposition.lemma == "in" and (purposes := head.having("acl", "advcl")):
        attach(head, preposition, "fixed")
        head, nominal = purposes[0], False
    clausal = head.upos in ("VERB", "AUX")
    relation = ("acl" if nominal else "advcl") if clausal else ("nmod" if nominal else "obl")
    attach(head, preposition.head, "conj" if preposition.role == "conj" else relation)
    for child in list(preposition.children):
        if child.role != "fixed":
            attach(child, head, child.relation)
    attach(preposition, head, "mark" if clausal else "case")


def is_splice(clause: Token) -> bool:
    """The parser calls the first of two spliced clauses a complement of the second."""
    head = clause.head
    assert head
    if clause.role == "ccomp" and clause.index < head.index:
        return head.lemma not in grammar.SPEECH or bool(
            head.having("obj", "xcomp") and head.lemma not in ("tell", "ask")
        )
    openers = [child.lemma for child in clause.having("mark", "advmod") if child.index < clause.index]
    purpose = "that" in openers or any(helper.lemma in ("can", "could") for helper in clause.having("aux"))
    return clause.role == "advcl" and clause.index > head.index and openers[:1] == ["so"] and not purpose


def mark_moods(token: Token) -> None:
    helpers = token.having("aux")
    if grammar.is_infinitive(token) or all(verb.xpos != "VB" for verb in [token, *helpers]):
        return
    if grammar.has_subject(token):  # a subjunctive or a slip, unless as in "let him go"
        if token.role != "ccomp" or (token.head and token.head.lemma not in BARE_INFINITIVE_VERBS):
            token.features["VerbForm"] = "Fin"
    elif not token.having("mark") and all(helper.form == "do" for helper in helpers):
        shares = token.role == "conj" and token.head is not None and grammar.is_imperative(token.head)
        if shares or token.role in ("root", "parataxis"):
            token.features |= {"Mood": "Imp", "VerbForm": "Fin"}


def as_tree(doc: Doc) -> Tree:
    tokens = [
        Token(t.i, t.idx, t.idx + len(t), t.lower_, t.lemma_.lower(), t.pos_, t.tag_, {}, RELATIONS.get(t.dep_, t.dep_))
        for t in doc
    ]
    for token, parsed in zip(tokens, doc, strict=True):
        if parsed.head != parsed:
            attach(
                token, tokens[parsed.head.i], "mark" if token.xpos == "TO" and token.role == "aux" else token.relation
            )
    for token in tokens:
        if token.having("pobj", "pcomp"):
            demote_preposition(token)
    for token in tokens:
        if token.role == "cc" and token.head and token.index > token.head.index:
            later = [other for other in token.head.having("conj") if other.index > token.index]
            attach(token, later[0] if later else token.head, "cc")
    for token in tokens:
        if token.role == "conj" and token.head and token.head.role == "conj":
            attach(token, token.head.head, "conj")
        elif token.head and is_splice(token):
            attach(token, token.head, "parataxis")
    for token in sorted(tokens, key=lambda token: token.role == "conj"):
        mark_moods(token)
    return Tree("", doc.text, tokens)


def from_parse(doc: Doc) -> Example | None:
    """None where the parser gave up on a clause or found two sentences, or the spans break the scheme."""
    unsure = any(token.dep_ == "dep" and token.pos_ in ("VERB", "AUX") for token in doc)
    if unsure or sum(token.dep_ == "ROOT" for token in doc) != 1:
        return None
    example = from_tree(as_tree(doc))
    syntax = [Syntax(token.idx, token.head.idx, token.dep_, token.tag_) for token in doc]
    left_out = [word for word in words(doc.text) if not any(c.start <= word.start < c.end for c in example.clauses)]
    misplaced = any(
        around and (clause.label == MAIN or not around[-1].holds(clause)) for clause, around in nested(example.clauses)
    )
    if len(left_out) > 2 or misplaced or not example.clauses:
        return None
    return replace(example, syntax=syntax, silver=True)
