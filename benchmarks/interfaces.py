"""Every feature's time through its page, the REST API, its command and the library, as a Markdown table.

python -m benchmarks.interfaces [--large] [--only PATTERN]

A command's time includes its start, and a first use of the site or library includes what it has to load. Jobs, on one
worker, are timed until they are done.
"""

import re
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from alternant import tagsets
from alternant.alternations import alternation_named
from alternant.alternations.dative.annotation import Annotation
from alternant.alternations.detection import detect_paths
from alternant.clauses.annotator import Annotator
from alternant.clauses.reading import read_sentences
from alternant.corpus import read_corpus
from alternant.reports.study.catalogue import Catalogue
from alternant.reports.study.queries import QUERIES
from alternant.settings import Settings
from alternant.studies.concordance import find_lines
from alternant.studies.exports import export
from alternant.studies.keeping.archives import write_archive
from alternant.studies.keeping.backups import back_up
from alternant.studies.migration import open_database
from alternant.studies.selection import Selection
from alternant.studies.sets import set_rows
from alternant.studies.study import mark_changed
from alternant.studies.tables import Study
from alternant.tables import read_table, write_table
from benchmarks.stores import synthetic_study, write_corpus
from tests.fixtures import Server
from training.nltk_data import nltk_data

Action = Callable[[], object]
SIZES = {  # words of a corpus, words to mark clauses in or to map, rows of a table, candidates of the study
    False: (5_000, 1_000, 100, 1_000),
    True: (1_000_000, 50_000, 2_000, 100_000),
}


class Bench:
    """A served study, some files, and a short way to write each kind of call."""

    def __init__(self, folder: Path, large: bool) -> None:
        words, few_words, rows, candidates = SIZES[large]
        self.folder, self.numbers = folder, count()
        self.database = open_database(Settings(data=folder / "data", database_url=""))
        self.id = synthetic_study(self.database, candidates, judged=0.5)
        write_corpus(folder / "corpus", words)
        write_corpus(folder / "essays", few_words)
        brown = sorted((nltk_data() / "corpora" / "brown").glob("c???"))[: few_words // 2_000 + 1]
        (folder / "brown.txt").write_text("".join(path.read_text() for path in brown))
        with self.database.read() as db:
            self.study = db.get_one(Study, self.id)
            kept = list(islice(set_rows(db, self.study, "auto"), rows))
        write_table(folder / "phrases.csv", ["sentence", "verb", "recipient", "theme"], kept)
        write_table(folder / "edits.csv", ["id", "GivTh"], (row | {"GivTh": "given"} for row in kept))
        self.server = Server(folder / "data", "--workers", "1")

    def get(self, path: str) -> Action:
        return lambda: self.server.owner.get(path.format(self.id), timeout=None).raise_for_status()

    def send(self, path: str, method: str = "POST", about: str = "", **request: Any) -> Action:
        """`files` names a file or folder for each field; with `about`, it goes to a new study of that."""

        def action() -> None:
            owner, study, sent = self.server.owner, self.id, dict(request)
            if about:
                study = owner.post("/api/studies", json={"name": "New", "alternation": about}).json()["id"]
            for body in {"json", "data"} & sent.keys():
                sent[body] = {key: f"No. {next(self.numbers)}" if v is ... else v for key, v in sent[body].items()}
            paths = [(field, self.folder / name) for field, name in sent.pop("files", {}).items()]
            files = [(field, file) for field, path in paths for file in (path.iterdir() if path.is_dir() else [path])]
            parts = [(field, (file.name, file.read_bytes())) for field, file in files]
            response = owner.request(method, path.format(study), files=parts or None, timeout=None, **sent)
            assert response.status_code < 400, response.text
            if "/corpus/" in (preview := response.headers.get("location", "")):
                owner.get(preview), owner.post(preview)
            for each in owner.get("/api/studies").json() if "archives" in path else [{"id": study}]:
                assert self.server.wait(each["id"], 3_600)["status"] == "ready"

        return action

    def command(self, line: str) -> Action:
        command = [sys.executable, "-m", "alternant.cli", *line.format(self.id).split()]
        environment = self.server.environment | {"ALTERNANT_DATA": str(self.folder / "data")}
        return lambda: subprocess.run(command, check=True, capture_output=True, cwd=self.folder, env=environment)

    def search(self) -> None:
        with self.database.read() as db:
            find_lines(db, self.study, Selection(q="money"), "text", 50)

    def seconds(self, action: Action) -> float:
        with self.database.write() as db:
            mark_changed(db, self.id)  # so that no report is remembered
        started = time.perf_counter()
        action()
        return time.perf_counter() - started


def features(bench: Bench) -> dict[str, tuple[Action | None, ...]]:
    get, send, command, folder, database = bench.get, bench.send, bench.command, bench.folder, bench.database
    page, api, corpus, dative = "/studies/{}", "/api/studies/{}", [folder / "corpus"], alternation_named("dative")

    def learn_mapping() -> None:
        source = tagsets.read_annotation(folder / "brown.txt")
        tagsets.learn(tagsets.align(source, tagsets.retagged(source)), tagsets.Level.CONTEXT)

    def mark_clauses() -> None:
        deque(Annotator.shipped().mark(read_sentences([folder / "essays"], lambda share: None)), 0)  # type: ignore[arg-type]

    def delete() -> None:
        assert bench.server.owner.post(f"/studies/{bench.id}/delete", data={"name": bench.study.name}).is_redirect

    def both(path: str, **request: Any) -> tuple[Action, Action]:
        return send(page + path, **request), send(api + path, **request)

    return {
        "Read a corpus": (None, None, command("text corpus"), lambda: deque(read_corpus(corpus), 0)),
        "Import and detect": (
            *both("/corpus", about="dative", files={"files": "corpus"}),
            command("import corpus --new New"),
            None,
        ),
        "Detect, with no store": (
            *(None, None, command("detect corpus --out found.csv --workers 1")),
            lambda: deque(detect_paths(corpus, dative, on_problem=print), 0),
        ),
        "Annotate a table": (
            *(send(f"{root}/annotate", files={"table": "phrases.csv"}) for root in ("", "/api")),
            command("annotate phrases.csv --out annotated.csv"),
            lambda: deque(Annotation(read_table(folder / "phrases.csv")).rows(), 0),
        ),
        "Mark clauses": (
            *both("/corpus", about="clauses", files={"files": "essays"}),
            *(command("clauses essays --out clauses.jsonl"), mark_clauses),
        ),
        "Learn a tag mapping": (
            *(send("/tagsets/mapping", files={"source": "brown.txt"}), None),
            *(command("tagmap learn brown.txt --out brown.tagmap"), learn_mapping),
        ),
        "Front page": (get(page), get(api), None, None),
        "First cards": (get(f"{page}/check"), get(f"{api}/queue"), None, None),
        "Search": (get(f"{page}/concordance?q=money"), None, None, bench.search),
        "Team's progress": (get(f"{page}/progress"), get(f"{api}/progress"), None, None),
        **{
            f"Export all as {format}": (
                *(None, get(f"{api}/export?set=everything&format={format}")),
                command(f"export {{}} --set everything --out all.{format}"),
                lambda format=format: deque(export(database, bench.study, "everything", format), 0),
            )
            for format in ("csv", "xlsx")
        },
        **{
            f"Report: {name}": (
                *(get(f"{page}/{name}/result"), get(f"{api}/reports/{name}"), command(f"report {name} {{}}")),
                lambda name=name: Catalogue(database).report(bench.id, QUERIES[name]()),
            )
            for name in ("agreement", "evaluation", "model", "comparison", "article")
        },
        "Snapshot": (send(f"{page}/snapshots", data={"name": ...}), send(f"{api}/snapshots", json={"name": ...})),
        "Preview a merge": both("/merges", files={"file": "edits.csv"}),
        "Draw an overlap": (None, send(f"{api}/rounds/overlap", json={"size": 20, "people": 2})),
        "Apply a plan": (None, send(f"{api}/plan", "PUT", json={"kind": "sample"})),
        "Draw a recall audit": (None, send(f"{api}/recall-audit", json={})),
        "Refit": (None, send(f"{api}/top-layer")),
        "Back up": (None, None, command("backup backup.sqlite"), lambda: back_up(database, folder / "backup.sqlite")),
        "Archive a study": (
            *(None, get(f"{api}/archive"), command("export-study {} --out study.alternant")),
            lambda: write_archive(database, bench.id, folder / "study.alternant"),
        ),
        "Archive: import": (
            *(send(f"{root}/archives", files={"file": "study.alternant"}) for root in ("", "/api")),
            command("import-study study.alternant"),
        ),
        "Delete a study": (delete,),
    }


def main(large: bool = False, only: str = "") -> None:
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), large)
        try:
            bench.send("/api/studies/{}/corpus", about="dative", files={"files": "essays"})()  # to warm the worker
            print("| Seconds | Page | REST | Command | Library |\n|---|--:|--:|--:|--:|")
            for name, actions in features(bench).items():
                if re.search(only, name):
                    cells = [f"{bench.seconds(action):.2f}" if action else "" for action in (*actions, *[None] * 3)[:4]]
                    print(f"| {name} | {' | '.join(cells)} |", flush=True)
        finally:
            bench.server.kill()


if __name__ == "__main__":
    typer.run(main)
