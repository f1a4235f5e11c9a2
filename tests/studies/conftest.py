import pytest

THINGS = ["book", "letter", "ticket", "parcel", "photo", "map", "key", "coat", "cake", "lamp", "ring", "card"]


@pytest.fixture
def study(site):
    """Twelve plain datives, half of them spoken and with "to", and one imperative."""
    return site.study(
        {
            "written.txt": " ".join(f"She gave him a {thing}." for thing in THINGS[:6]),
            "spoken.txt": " ".join(f"We gave the {thing} to her." for thing in THINGS[6:]) + " Send me the bill.",
            "texts.csv": "document,medium\nwritten,written\nspoken,spoken\n",
        }
    )
