import sys
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def text(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.", show_default=False)],
    format: Annotated[str, typer.Option(help="Read every file as this, e.g. plain, ice or tei.")] = "",
    text_column: Annotated[str, typer.Option(help="The column of a table that holds the text.")] = "",
    units: Annotated[bool, typer.Option("--units", help="Print document, unit and speaker before each line.")] = False,
) -> None:
    """Print the clean text that an import would read. What was recognised goes to standard error."""
    from alternant.cli._progress import progress, stderr
    from alternant.corpus import Document, Notice, Problem, ReadOptions, preview, read_corpus
    from alternant.errors import InputError

    options = ReadOptions(format=format, text_column=text_column)
    recognised = preview(paths, options, lines=1)
    for file in recognised.files:
        if not file.problem:
            stderr.print(str(file), soft_wrap=True)
    if recognised.file_count > len(recognised.files):
        counted, total = recognised.kinds.total(), recognised.file_count
        sample = f"a sample of {counted:,} of the " if counted < total else ""
        stderr.print(f"Those are examples. Of {sample}{total:,} files:")
        for kind, count in recognised.kinds.most_common():
            stderr.print(f"{count:>8,}  {kind}", soft_wrap=True)

    problems, notices, last = [], [], ""
    bar = progress()
    bar.disable = sys.stdout.isatty() or not stderr.is_terminal  # the text itself shows the progress
    with bar:
        task = bar.add_task("Reading")
        for item in read_corpus(paths, options, lambda done, total: bar.update(task, completed=done, total=total)):
            if isinstance(item, Problem):
                problems.append(str(item))
            elif isinstance(item, Notice):
                notices.append(str(item))
            elif isinstance(item, Document):
                if units:
                    for start, end, speaker, unit, _ in item.segments:
                        line = " ".join(item.text[start:end].split())
                        _write(f"{item.name}\t{unit}\t{speaker or item.author}\t{line}\n")
                else:
                    _write(item.text if item.offset or not last else _parting(last) + item.text)
                last = item.text
    if not last:
        raise InputError("\n".join(problems + notices) if problems else "There is metadata here, but no text.")
    for problem in problems:
        stderr.print(f"Left out: {problem}", soft_wrap=True)
    for notice in notices:
        stderr.print(f"Note: {notice}", soft_wrap=True)


def _parting(last: str) -> str:
    """An empty line between two texts."""
    return "\n" if last.endswith("\n") else "\n\n"


def _write(text: str) -> None:
    """UTF-8 and LF on every system, so that offsets into the output are those of the import."""
    sys.stdout.buffer.write(text.encode(errors="replace"))
