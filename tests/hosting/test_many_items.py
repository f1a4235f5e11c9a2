import pytest

from alternant.studies import selection
from alternant.studies.selection import Selection, find_items
from alternant.studies.tables import Study
from tests.fixtures import on_both_databases


@on_both_databases
def test_pages_of_many_items_are_the_same_as_of_few(site):
    study_id = site.study()
    with site.database.read() as db:
        study = db.get_one(Study, study_id)
        for chosen in (Selection(), Selection(q="e", stage="queue")):
            for sort in ("text", "-text", "theme", "-probability"):
                whole, total = find_items(db, study, chosen, sort, 0, 1_000)
                assert total == len(whole) > 20
                with pytest.MonkeyPatch.context() as patch:
                    patch.setattr(selection, "FEW", 5)
                    for skip in range(0, total + 14, 7):
                        assert find_items(db, study, chosen, sort, skip, 7) == (whole[skip : skip + 7], total)
        themes = [item.payload["theme"].casefold() for item in find_items(db, study, Selection(), "theme", 0, 50)[0]]
        assert [theme[0] for theme in themes] == sorted(theme[0] for theme in themes)
