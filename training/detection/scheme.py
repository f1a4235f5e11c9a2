"""What the encoder is taught. The export stores these names beside the weights, where the product reads them."""

from typing import NamedTuple

_TAGS = (
    "$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP PRP$ RB "
    "RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX ``"
)
_RELATIONS = (
    "ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj csubjpass dative "
    "dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj poss preconj "
    "predet prep prt punct quantmod relcl xcomp"
)
TAGS, RELATIONS = _TAGS.split(), _RELATIONS.split()
YES_OR_NO = ("yes", "no")
FRAME, NONE = "frame", "none"

# Of any noun phrase.
QUALITIES = {
    "animacy": ("animate", "collective", "place", "time", "inanimate"),
    "agency": ("animate", "inanimate"),  # LCOD's animacy, in which whatever acts as people do is animate
    "concreteness": ("concrete", "abstract"),
}


class Task(NamedTuple):
    """What is asked at an alternation's anchors."""

    parts: tuple[str, ...]  # the words that it points to
    questions: dict[str, tuple[str, ...]]  # each with its answers


def _flags(*names: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(names, YES_OR_NO)


TASKS = {
    "dative": Task(
        ("recipient", "theme"),
        {
            FRAME: (NONE, "DO", "PP"),
            **_flags("clausal", "passive", "imperative", "phrasal", "question", "coordinated", "fixed", "relevant"),
        },
    ),
    "genitive": Task(
        ("possessor", "possessum"),
        {
            FRAME: (NONE, "of", "s"),
            **_flags("no_possessum", "partitive", "indefinite_possessum", "classifying", "name", "fixed"),
            "relation": ("prototypical", "other"),
        },
    ),
    "particle": Task(
        ("verb", "object"),
        {
            FRAME: (NONE, "joined", "split"),
            **_flags("passive", "clausal"),
            "idiomaticity": ("idiomatic", "literal"),
        },
    ),
}
