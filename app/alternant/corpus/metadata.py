"""The user's tables on texts (medium, genre, variety) and on speakers (age, sex)."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from unicodedata import normalize

from alternant.corpus.document import Document
from alternant.errors import InputError
from alternant.tables import MISSING, Table

Facts = dict[str, str]

TEXT_KEYS = ("document", "file", "filename", "text id", "document id", "doc id", "file id", "doc", "path", "text code")
SPEAKER_KEYS = ("speaker", "speaker id", "speaker code", "participant", "participant id", "who", "informant")
VAGUE_KEYS = ("id", "text", "name", "code")

_MEDIA = {
    **dict.fromkeys(("s", "sp", "spo", "spok", "spoken", "speech", "oral"), "spoken"),
    **dict.fromkeys(("w", "wr", "wri", "writ", "written", "writing"), "written"),
}
_LONGEST_FACT = 200
_EXTENSION = re.compile(r"(?:\.[a-z][a-z0-9]{1,6}){1,2}$")


def normal_medium(value: str) -> str:
    value = value.strip().lower()
    return _MEDIA.get(value, value)


@dataclass(frozen=True)
class Metadata:
    texts: dict[str, Facts] = field(default_factory=dict)
    speakers: dict[str, Facts] = field(default_factory=dict)  # by id, or by `text:speaker` where ids recur

    def __or__(self, later: "Metadata") -> "Metadata":
        return Metadata(_merged(self.texts, later.texts), _merged(self.speakers, later.speakers))

    def of_text(self, document_name: str) -> Facts:
        """What the tables say of a text, whatever letter case, extension or folder they name it with."""
        file, _, text_id = document_name.partition("#")
        facts = self._texts.find(document_name)
        return facts or (self._texts.find(file) | self._texts.find(text_id) if text_id else {})

    def of_speaker(self, speaker_id: str) -> Facts:
        text, _, code = speaker_id.rpartition(":")
        in_texts = self._speakers.get(_folded(code), _Index({}))
        return in_texts.find("") | in_texts.find(text)

    def applied(self, document: Document, medium: str = "") -> Document:
        """A table's word counts most, then the medium given for the upload, then the file's own header."""
        metadata = dict(document.metadata) | ({"medium": normal_medium(medium)} if medium else {})
        if text_id := metadata.get("text_id"):
            metadata |= self.of_text(text_id)
        speakers = {speaker: {**facts, **self.of_speaker(speaker)} for speaker, facts in document.speakers.items()}
        return replace(document, metadata=metadata | self.of_text(document.name), speakers=speakers)

    @cached_property
    def _texts(self) -> "_Index":
        return _Index(self.texts)

    @cached_property
    def _speakers(self) -> dict[str, "_Index"]:
        by_code: dict[str, dict[str, Facts]] = {}
        for speaker, facts in self.speakers.items():
            text, _, code = speaker.replace("$", ":").rpartition(":")
            by_code.setdefault(_folded(code), {})[text] = facts
        return {code: _Index(texts) for code, texts in by_code.items()}


class _Index:
    """Rows by file name. A row fits a name if one's path is the end of the other's."""

    def __init__(self, rows: Mapping[str, Facts]) -> None:
        self._by_stem: dict[str, list[tuple[list[str], Facts]]] = {}
        for name, facts in rows.items():
            path = _path(name)
            self._by_stem.setdefault(path[0], []).append((path, facts))

    def find(self, name: str) -> Facts:
        path = _path(name)
        for stem in dict.fromkeys((path[0], path[0].rpartition(".")[0] or path[0], _stem(path[0]))):
            for rows in (self._by_stem.get(stem), self._by_extended.get(stem)):
                if fitting := [row for row in rows or () if all(map(str.__eq__, row[0][1:], path[1:]))]:
                    return _closest(fitting, len(path))
        return {}

    @cached_property
    def _by_extended(self) -> dict[str, list[tuple[list[str], Facts]]]:
        found: dict[str, list[tuple[list[str], Facts]]] = {}
        for name, rows in self._by_stem.items():
            found.setdefault(_stem(name), []).extend(rows)
        return found


def _closest(rows: list[tuple[list[str], Facts]], depth: int) -> Facts:
    """The row that shares most of the path, unless two that differ share as much."""
    shared = max(min(len(path), depth) for path, _ in rows)
    best = [facts for path, facts in rows if len(path) == shared] or [
        facts for path, facts in rows if len(path) > shared
    ]
    return dict(best[0]) if all(facts == best[0] for facts in best) else {}


def _path(name: str) -> list[str]:
    """The file first, then the folders above it."""
    return [part for part in reversed(re.split(r"[/\\]", _folded(name))) if part not in ("", ".")] or [""]


def _folded(name: str) -> str:
    """macOS spells the accents in file names as separate characters."""
    return normalize("NFC", name).casefold()


def _stem(name: str) -> str:
    return _EXTENSION.sub("", name)


def _merged(earlier: dict[str, Facts], later: dict[str, Facts]) -> dict[str, Facts]:
    return earlier | {key: earlier.get(key, {}) | facts for key, facts in later.items()}


def facts_of(row: Mapping[str, str]) -> Facts:
    """Metadata with names that R can use as they are, and no missing values."""
    named = {_fact_name(name): value for name, value in row.items() if value not in MISSING}
    return named | ({"medium": normal_medium(named["medium"])} if "medium" in named else {})


@lru_cache(1000)
def _fact_name(column: str) -> str:
    return re.sub(r"\W+", "_", column.lower()).strip("_") or column


def shared_facts(rows: Sequence[Mapping[str, str]]) -> Facts:
    """What is true of a text: the short cells that all its rows agree on."""
    agreed = {name: value for name, value in rows[0].items() if all(row[name] == value for row in rows)}
    return facts_of({name: value for name, value in agreed.items() if len(value) <= _LONGEST_FACT})


def read_metadata(table: Table) -> Metadata:
    """A table on texts or on speakers, told apart by the column that names them."""
    text, speaker = table.find(*TEXT_KEYS), table.find(*SPEAKER_KEYS)
    describes_people = bool(table.find("age", "sex", "gender", "age group")) or "speaker" in table.name.lower()
    describes_texts = bool(table.find("medium", "genre"))
    if speaker and not text and describes_texts and not describes_people:
        speaker = None
    if not speaker and not text and describes_people and not describes_texts:
        speaker = table.find("id", "code", "name")
    text = text or table.find(*(("text",) if speaker else VAGUE_KEYS))
    if text and speaker and describes_texts and len(set(table.values(text))) == len(table.rows):
        speaker = None  # one row a text, which also names its speaker
    keys = [key for key in (text, speaker) if key]
    if not keys:
        raise InputError(
            "No column names the texts or the speakers. Call it “document” or “speaker”. "
            f"The columns are: {', '.join(table.columns)}."
        )
    rows: dict[str, Facts] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        if not row[keys[-1]]:
            continue
        key = ":".join(row[key] for key in keys if row[key])
        facts = facts_of({column: value for column, value in row.items() if column not in (*keys, "row")})
        if rows.setdefault(key, facts) != facts:
            raise InputError(f"line {line}: “{key}” has an earlier row that says otherwise. Keep one of the two.")
    return Metadata(speakers=rows) if speaker else Metadata(texts=rows)
