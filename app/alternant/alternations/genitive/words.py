"""The default word lists, which a study may edit."""

_AMOUNTS = (
    "amount bit bulk bunch couple deal dozen handful load lot majority minority number pair percent percentage "
    "proportion quantity remainder rest series share sum total whole"
)
_UNITS = "acre bottle cup gallon glass half inch mile ounce piece pint pound quarter slice third ton yard"
_KINDS = "kind sort type variety"
MEASURE_NOUNS = tuple(sorted(f"{_AMOUNTS} {_UNITS} {_KINDS}".split()))

_KINDS_BY_OWNER = {
    "bachelor's": "degree",
    "bird's": "eye",
    "child's": "play",
    "children's": "book books home hospital literature television",
    "cow's": "milk",
    "dentist's": "appointment appointments",
    "doctor's": "appointment appointments certificate note",
    "driver's": "licence licences license licenses seat",
    "farmers'": "market",
    "goat's": "cheese milk",
    "ladies'": "room",
    "master's": "degree degrees thesis",
    "men's": "room team",
    "women's": "college magazine magazines movement team",
    "writer's": "block",
}
CLASSIFYING_GENITIVES = tuple(f"{owner} {noun}" for owner, nouns in _KINDS_BY_OWNER.items() for noun in nouns.split())

FIXED_EXPRESSIONS = (
    "arm's length",
    "at the expense of",
    "christ's sake",
    "for the purpose of",
    "for the sake of",
    "god's sake",
    "harm's way",
    "heaven's sake",
    "in the absence of",
    "in the case of",
    "in the course of",
    "in the event of",
    "in the face of",
    "in the form of",
    "in the light of",
    "in the midst of",
    "in the wake of",
    "lion's share",
    "on the basis of",
    "on the part of",
    "on the verge of",
    "point of view",
    "rule of law",
    "rule of thumb",
    "standard of living",
    "state of affairs",
    "state of the art",
    "stone's throw",
    "with the exception of",
)
