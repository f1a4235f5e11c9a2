"""What the encoder scores for each word piece, in the order of its output."""

# Read at the verb.
FRAMES = ("none", "DO", "PP")
EXCLUSIONS = ("imperative", "question", "phrasal", "coordinated")
# Compared across pieces: the edges of the two phrases in their order, and which pieces matter most in a phrase.
EDGES = ("first_start", "first_end", "second_start", "second_end")
SALIENCE = "salience"
# Averaged over a phrase by salience. Relevance, for phrases that are given, is the sum over the verb and both phrases.
# Definiteness and givenness only guide training.
QUALITIES = ("animate", "concrete", "definite", "given", "relevant")

CHANNEL = {name: n for n, name in enumerate((*FRAMES, *EXCLUSIONS, *EDGES, SALIENCE, *QUALITIES))}


def channels(names: tuple[str, ...]) -> slice:
    return slice(CHANNEL[names[0]], CHANNEL[names[-1]] + 1)
