"""A report's tables as CSV, LaTeX and HTML, its charts as SVG and PNG, and its results as JSON."""

import io
import re
from collections.abc import Iterator
from html import escape
from itertools import chain
from typing import Any

import orjson

from alternant.errors import NotFoundError
from alternant.reports.report import Cell, Chart, Report, ReportTable
from alternant.tables import csv_chunks

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": "$<$", ">": "$>$", "−": "$-$", "×": r"$\times$", "±": r"$\pm$", "≥": r"$\geq$", "²": "$^2$"}
    | {"κ": r"$\kappa$", "α": r"$\alpha$", "χ": r"$\chi$", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
)
_CHART_STYLE: Any = {
    "text.parse_math": False,  # labels are users' words
    "svg.hashsalt": "alternant",  # the same chart gives the same bytes
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def as_csv(table: ReportTable) -> bytes:
    records = table.records()
    widest = max(records, key=len) if records else dict.fromkeys(table.headings)
    return b"".join(csv_chunks(dict.fromkeys(chain(widest, *records)), records))


def as_latex(table: ReportTable) -> bytes:
    def written(cell: Cell) -> str:
        return f"\\textbf{{{cell.text.translate(_LATEX)}}}" if cell.strong else cell.text.translate(_LATEX)

    def line(cells: Iterator[str]) -> str:
        return "    " + " & ".join(cells) + r" \\"

    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering\small",
        f"  \\caption{{{f'{table.title}. {table.note}'.strip().translate(_LATEX)}}}",
        f"  \\label{{tab:{table.name}}}",
        f"  \\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in table.numeric)}}}",
        r"    \toprule",
        line(heading.translate(_LATEX) for heading in table.headings),
        r"    \midrule",
        *(line(map(written, row)) for row in table.rows),
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""]).encode()


def as_html(table: ReportTable) -> bytes:
    """A page of its own that Word opens or takes by pasting, so every style is inline."""
    rule, numeric = "1pt solid black", table.numeric

    def line(tag: str, cells: list[Cell], border: str) -> str:
        styles = [f"text-align:{'right' if right else 'left'};padding:2pt 6pt;{border}" for right in numeric]
        texts = [f"<b>{escape(cell.text)}</b>" if cell.strong else escape(cell.text) for cell in cells]
        return "<tr>" + "".join(f'<{tag} style="{s}">{t}</{tag}>' for s, t in zip(styles, texts, strict=True)) + "</tr>"

    lines = [
        f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{escape(table.title)}</title></head>',
        f'<body style="font-family:Times New Roman,serif;font-size:11pt"><p><i>{escape(table.title)}</i></p>',
        '<table style="border-collapse:collapse">',
        line("th", list(map(Cell, table.headings)), f"border-top:{rule};border-bottom:{rule}"),
        *(line("td", list(row), f"border-bottom:{rule}" if row is table.rows[-1] else "") for row in table.rows),
        f'</table><p style="font-size:9pt">{escape(table.note)}</p></body></html>',
    ]
    return "\n".join(lines).encode()


def as_picture(chart: Chart, kind: str) -> bytes:
    import matplotlib  # slow to import, and most commands draw nothing
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    with matplotlib.rc_context(_CHART_STYLE):
        figure = Figure(layout="constrained")
        chart.draw(figure)
        figure.savefig(picture, format=kind, dpi=300, metadata={"Date": None} if kind == "svg" else None)
    return picture.getvalue()


def as_json(results: object) -> bytes:
    return orjson.dumps(results, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY, default=list)


TABLE_FORMATS = {"csv": as_csv, "tex": as_latex, "html": as_html}
CHART_FORMATS = ("svg", "png")


def file_names(report: Report) -> list[str]:
    tables = [f"{table.name}.{kind}" for table in report.every(ReportTable) for kind in TABLE_FORMATS]
    charts = [f"{chart.name}.{kind}" for chart in report.every(Chart) for kind in CHART_FORMATS]
    return [*tables, *charts, *report.attachments]


def report_file(report: Report, file_name: str) -> bytes:
    name, _, kind = file_name.rpartition(".")
    if file_name in report.attachments:
        return report.attachments[file_name]()
    if kind in TABLE_FORMATS:
        return TABLE_FORMATS[kind](report.named(ReportTable, name))
    if kind in CHART_FORMATS:
        return as_picture(report.named(Chart, name), kind)
    raise NotFoundError(f"This report has no file “{file_name}”. It has: {', '.join(file_names(report))}.")


def slug(text: str) -> str:
    """A user's word as part of a file's name."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:40]
