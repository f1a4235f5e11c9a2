"""A noun phrase at a given span. The span may come from a person or another model, whatever the parser thinks."""

from functools import cached_property

from spacy.tokens import Token

from alternant.corpus.document import Span
from alternant.language import pronouns
from alternant.language.lemmas import lemma_of
from alternant.language.parse import Parse
from alternant.language.words import counted_words

# Nouns that only count or gather what follows "of": a lot of people, a group of friends.
_COUNTING = frozenset(
    {"bunch", "couple", "crowd", "dozen", "group", "handful", "hundred", "kind", "load", "lot", "majority", "million"}
    | {"number", "pair", "percent", "plenty", "range", "rest", "sort", "thousand", "ton", "type", "variety", "%"}
)
_ARTICLES = pronouns.ARTICLE | pronouns.DEMONSTRATIVE
_WHOLE = pronouns.SOMEONE | pronouns.SOMETHING  # "someone special" has its head first
_AFTER_THE_HEAD = ("IN", "TO", "W", "CC", ",", ":", "-LRB-", "DT", "PRP", "VB", "MD", "RB", "RP")


def is_noun(token: Token) -> bool:
    return token.tag_.startswith("NN")


def is_word(token: Token) -> bool:
    return not token.is_punct or token.text in "%#"


def can_head(token: Token) -> bool:
    """A noun, a number, or a word that can stand for a noun."""
    return is_noun(token) or token.tag_ in ("PRP", "CD", "WP") or token.lower_ in pronouns.ANY


class Phrase:
    def __init__(self, parse: Parse, span: Span) -> None:
        self.parse = parse
        self.span = span
        self.tokens = parse.tokens_in(span)
        self.words = [token for token in self.tokens if is_word(token)]
        self.onset = span.start  # the text before this is its earlier discourse
        self.determiner = ""  # of a bare phrase: the one that it is understood to have

    @property
    def text(self) -> str:
        return self.span.of(self.parse.document.text)

    @cached_property
    def written(self) -> list[str]:
        """The words that its lengths count, as they stand between spaces."""
        return counted_words(self.parse.document.text, self.span)

    @property
    def length(self) -> int:
        return len(self.written)

    @cached_property
    def head(self) -> Token:
        """The parser's head if it takes the span for one noun phrase; else the last noun before any modifier."""
        if not self.words:
            return self.parse.token_at(self.span.start)
        if len(self.words) == 1:
            return self.words[0]
        inside = range(self.tokens[0].i, self.tokens[-1].i + 1)
        roots = [word for word in self.words if (above := word.head.i) not in inside or above == word.i]
        core = self._core()
        if len(roots) == 1 and can_head(roots[0]) and roots[0].i >= core[-1].i:
            return roots[0]
        return core[-1]

    @cached_property
    def lemma(self) -> str:
        return lemma_of(self.head)

    @cached_property
    def before_head(self) -> list[Token]:
        head = self.head.i
        return [word for word in self.words if word.i < head]

    @cached_property
    def bare(self) -> "Phrase":
        """As it would stand after a genitive: "old hat" of "the old hat", and "members" of "all the members"."""
        article = next((word for word in self.before_head[:2] if word.lower_ in _ARTICLES), None)
        start = self.parse.starts[article.i + 1] if article else self.span.start
        bare = Phrase(self.parse, Span(start, self.span.end))
        bare.head, bare.onset = self.head, self.onset
        bare.determiner = "a" if article and article.lower_ in ("a", "an") else "the"
        return bare

    @cached_property
    def counted(self) -> "Phrase | None":
        """What a quantity is of: “the children” in “some of the children”."""
        after = self.words[len(self.before_head) + 1 :]
        if len(after) < 2 or after[0].lower_ != "of":
            return None
        is_quantity = self.lemma in _COUNTING or self.lemma in pronouns.QUANTIFIER or self.head.tag_ == "CD"
        return Phrase(self.parse, self.parse.span_of(after[1], after[-1])) if is_quantity else None

    def _core(self) -> list[Token]:
        """The words up to the head, going by their order and their tags alone."""
        core: list[Token] = []
        for token in self.tokens[self.tokens.index(self.words[0]) :]:
            if core and not _is_hyphenated(token):
                last = core[-1]
                is_complete = can_head(last) and last.tag_ not in ("PDT", "PRP$", "DT", "CD", "JJ", "JJR", "JJS")
                if is_complete and (token.tag_.startswith(_AFTER_THE_HEAD) or last.lower_ in _WHOLE):
                    break
                if token.lower_ in ("of", "who", "which") or (
                    token.lower_ == "to" and last.lower_ not in ("up", "close")
                ):
                    break
                if (token.lower_ == "such" and is_noun(last)) or (can_head(last) and token.tag_ in ("IN", "TO", "PRP")):
                    break
            if is_word(token):
                core.append(token)
        while len(core) > 1 and not can_head(core[-1]) and is_noun(core[-2]):
            core.pop()  # John's; the money available
        return core


def _is_hyphenated(token: Token) -> bool:
    previous = token.doc[token.i - 1]
    return previous.text == "-" and not previous.whitespace_
