"""The default word lists, which a study may edit."""

_PARTICLES = (
    "about across along apart around aside away back down forth forward in off on out over round through together up"
)
PARTICLES = tuple(_PARTICLES.split())

_WITH = {
    "about": "care go hear know set speak talk think worry",
    "across": "come cut run stumble",
    "around": "get go look walk",
    "down": "come go walk",
    "in": "arrive be believe engage get go live participate result specialize stay work",
    "off": "come fall jump live",
    "on": "bank be call come concentrate count depend focus get go insist live pick rely work",
    "over": "come get go",
    "through": "be come get go look pass run",
    "up": "climb come go walk",
}
PREPOSITIONAL_VERBS = tuple(sorted(f"{verb} {word}" for word, verbs in _WITH.items() for verb in verbs.split()))
