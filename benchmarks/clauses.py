"""The clause annotator's accuracy and speed, beside the rules that taught it, run over spaCy's small parser."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from alternant.processes import use_one_thread


def main(gold: Annotated[Path, typer.Argument(help="JSON Lines with text and spans.")], repeats: int = 3) -> None:
    use_one_thread()
    from alternant.clauses.annotator import Annotator
    from alternant.clauses.scores import scores
    from alternant.clauses.spans import Clause
    from alternant.language.parser import pipeline
    from training.clauses import rules
    from training.clauses.silver import as_tree

    lines = [json.loads(line) for line in gold.read_text(encoding="utf-8").splitlines()]
    texts, wanted = [line["text"] for line in lines], [[Clause(**span) for span in line["spans"]] for line in lines]
    annotator, nlp = Annotator.shipped(), pipeline()
    methods: dict[str, Callable[[], Sequence[list[Clause]]]] = {
        "Alternant": lambda: [annotator(text).clauses for text in texts],
        "rules over en_core_web_sm": lambda: [rules.clauses(as_tree(doc)) for doc in nlp.pipe(texts)],
    }
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts):,} sentences, {words:,} words")
    for name, method in methods.items():
        found, started = method(), time.process_time()
        for _ in range(repeats):
            method()
        print(f"\n{name}: {words * repeats / (time.process_time() - started):,.0f} words per CPU second")
        for label, score in scores(zip(found, wanted, strict=True)).items():
            f1 = f"F1 {score.f1.value:.3f} [{score.f1.low:.3f}, {score.f1.high:.3f}]"
            print(f"  {label:12} {f1}  P {score.precision:.3f}  R {score.recall:.3f}  spans {score.wanted}")

    hinted = [bool(annotator(text).hints) for text in texts]
    wrong = [set(annotator(text).clauses) != set(clauses) for text, clauses in zip(texts, wanted, strict=True)]
    caught = sum(hint and error for hint, error in zip(hinted, wrong, strict=True))
    print(f"\nHints in {sum(hinted)} sentences, among them {caught} of the {sum(wrong)} with an error.")


if __name__ == "__main__":
    typer.run(main)
