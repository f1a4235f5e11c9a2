import pytest
from hypothesis import given
from hypothesis import strategies as st

from alternant.errors import InputError
from alternant.tagsets import Annotation, Level, align, evaluate, learn, mapping_text, score
from alternant.tagsets.mapfile import parse_mapping
from tests.tagsets.samples import annotation, parallel


@pytest.fixture(scope="module")
def alignment():
    return align(*parallel())


def mapping_of(text):
    return parse_mapping(text.splitlines(), "mine.tagmap")


def mapped(mapping, text):
    return " ".join(mapping.apply(annotation(text)).tags)


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (Level.PARTNER, "P N P V P N+POS"),
        (Level.LEXICON, "P N P V S N+POS"),
        (Level.PATCHES, "P N INF V S N+POS"),
        (Level.CONTEXT, "P N INF V S N+POS"),
    ],
)
def test_each_level_learns_what_it_can_see_and_survives_its_file(alignment, level, expected):
    mapping = mapping_of(mapping_text(learn(alignment, level)))
    assert mapped(mapping, "to/p Paris/n to/p sing/v because/p Lee's/n$") == expected


def test_a_patch_says_what_it_does(alignment):
    infinitives = alignment.target.tags.count("INF")
    text = mapping_text(learn(alignment, Level.PATCHES))
    assert text.endswith(f"mapped=P tag+1=v -> INF  # mends {infinitives}, breaks 0\n")


def test_an_unseen_tag_goes_the_way_of_its_stem_or_is_marked(alignment):
    assert mapped(learn(alignment, Level.PARTNER), "a/n-tl-hl b/N c/zz") == "N N _"


def test_evaluation_is_on_text_that_was_not_learned_from():
    # Every word is new, and its tag a coin toss: only a lexicon that had seen the held-out words could score.
    words = [f"w{k}" for k in range(1000)]
    source, target = Annotation(words, ["x"] * 1000), Annotation(words, ["A", "B"] * 500)
    alignment = align(source, target)
    assert score(learn(alignment, Level.LEXICON), alignment).accuracy == 1
    assert evaluate(alignment)[Level.LEXICON].accuracy == pytest.approx(0.5, abs=0.05)


def test_evaluation_gives_accuracy_and_confusions_per_level(alignment):
    scores = evaluate(alignment)
    assert scores[Level.PARTNER].accuracy < scores[Level.LEXICON].accuracy < scores[Level.PATCHES].accuracy == 1
    assert scores[Level.CONTEXT].accuracy == 1
    lexicon = scores[Level.LEXICON]
    assert lexicon.confusions == [("p", "P", "INF", lexicon.tokens - lexicon.correct, ["to"])]


def test_edits_to_a_learned_file_take_effect(alignment):
    text = mapping_text(learn(alignment)).replace("tag=d -> D", "tag=d -> ART")
    text += "[lexicon]\ntag=p word=On -> S\n[patches]\nmapped=N word-1=the -> HEAD\n"
    assert mapped(mapping_of(text), "the/d cat/n on/p farm/n the/d\ndog/n") == "ART HEAD S N ART N"


def test_mappings_compose_through_a_shared_tagset(alignment):
    coarse = mapping_of(
        "from b\nto c\n[tags]\n" + "".join(f"tag={tag} -> {tag.lower()}!\n" for tag in ("N", "V", "P", "INF", "D"))
    )
    both = mapping_of(mapping_text(learn(alignment).then(coarse)))
    assert mapped(both, "to/p Paris/n to/p sing/v") == "p! n! inf! v!"
    with pytest.raises(InputError, match="share no tagset"):
        coarse.then(learn(alignment, Level.PARTNER))


def test_two_different_texts_are_refused():
    with pytest.raises(InputError, match="not two annotations of one text"):
        learn(align(parallel(20)[0], annotation("Nothing/N alike/J here/R " * 50)))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("The/at cat/nn", "line 1: a mapping starts with"),
        ("from a\ntag=x -> Y", "line 2: expected one of the headings"),
        ("from a\n[tags]\ntag=x->Y", "line 3: a rule under .tags. looks like"),
        ("from a\n[tags]\ntag=x -> Y Z", "line 3: a rule under"),
        ("from a\n[patches]\ncolour=x -> Y", "line 3: “colour=x” is no condition"),
        ("from a\n[context]\npartner=x -> Y", "line 3: a rule under .context."),
        ("from a\nignore (", "line 2: missing"),
        ("", "no rules"),
    ],
)
def test_a_damaged_mapping_names_its_line_and_cause(lines, message):
    with pytest.raises(InputError, match=message):
        mapping_of(lines)


awkward = st.sampled_from(["#", "->", "or", "a b", "=", "[tags]", "from", "*", "(none)", "tag~", "A|B", "''", "İ", "x"])


@given(st.lists(st.tuples(awkward, awkward, awkward), min_size=1, max_size=40), st.sampled_from(list(Level)))
def test_any_words_and_tags_survive_the_file(tokens, level):
    words, tags, answers = zip(*tokens * 4, strict=True)
    source = Annotation(words, tags)
    mapping = learn(align(source, Annotation(words, answers)), level)
    assert mapping_of(mapping_text(mapping)).apply(source).tags == mapping.apply(source).tags
