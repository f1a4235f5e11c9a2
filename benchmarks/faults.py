"""kill -9 of a worker, the site or both, at random moments during import and checking.

python -m benchmarks.faults [--kills 100] [--postgres] [--seed 0]
"""

from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer

from tests.faults.servers import own_postgres
from tests.faults.storm import storm
from tests.fixtures import Server


def main(kills: int = 9, postgres: bool = False, seed: int = 0) -> None:
    with ExitStack() as stack:
        url = stack.enter_context(own_postgres()).url if postgres else ""
        folder = Path(stack.enter_context(TemporaryDirectory()))
        server = Server(folder, "--workers", "2", environment={"ALTERNANT_DATABASE_URL": url})
        stack.callback(server.kill)
        study, delays = storm(server, kills, texts=1_500, longest_calm=4, seed=seed)
        study.assert_whole()
    print(f"{kills} kills on {'Postgres' if postgres else 'SQLite'}, each while a job was running")
    print(f"{len(study.datives):,} candidates, none missing or doubled")
    print(f"{len(study.acknowledged):,} acknowledged judgements, none lost")
    print(f"From a kill until its jobs ran again: median {median(delays):.1f} s, longest {max(delays):.1f} s")


if __name__ == "__main__":
    typer.run(main)
