"""Damaged copies of valid files. For a longer run, set FUZZ_EXAMPLES (copies of each file) and FUZZ_SEED."""

import io
import os
import re
import signal
import traceback
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

from alternant.errors import InputError
from tests.corpus.reading import zipped

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 40)), int(os.environ.get("FUZZ_SEED", 0))
HANG = 30  # CPU seconds
_ODD = [
    *(text.encode() for text in "<>[](){}\"'`\\\t\n\r\0 @+*/_,;|#:.=-&%$~!^é😊²٣İß\u0301\u2028\x85\xa0\ufeff"),
    *(b"\xff", b"\n\n", b"NA", b"null", b"true", b"nan", b"[]", b"{}", b'""', b"\\ud800", b"\\u0000", b"&#0;"),
]
_NUMBERS = [b"0", b"-1", b"1e999", b"0.5", b"2147483648", b"9" * 20, b"9" * 5000, "²".encode()]
_TOKEN = re.compile(rb"\w+|\W")


def mutated(content, random):
    """An archive is damaged in one of its files, or else as it is."""
    if content.startswith(b"PK\3\4") and random.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        name = random.choices(list(files), [len(file) ** 0.5 + 1 for file in files.values()])[0]
        return zipped(files | {name: mutated(files[name], random)})
    is_binary = content.startswith((b"PK\3\4", b"\xd0\xcf", b"SQLite"))
    for _ in range(random.choice((1, 1, 2, 3, 6))):
        content = _overwritten(content, random) if is_binary else _edited(content, random)
    if random.random() < 0.05:
        return content[: random.randrange(len(content) + 1)]
    return content.decode(errors="replace").encode("utf-16") if random.random() < 0.03 else content


def _overwritten(content, random):
    """In place, so that the offsets in the file still lead somewhere, and seldom in its padding."""
    start = max((random.randrange(len(content)) for _ in range(9)), key=lambda at: 0 < content[at] < 255)
    new = random.choice((random.randbytes(1), b"\0", b"\1", b"\xff", b"\xff\xff\xff\x7f"))
    return content[:start] + new + content[start + len(new) :]


def _edited(content, random):
    parts = (content.splitlines(keepends=True) if random.random() < 0.25 else _TOKEN.findall(content)) or [b""]
    at, length = random.randrange(len(parts)), random.choice((1, 1, 1, 2, 3, 9))
    own, numbers = b"".join(parts[at : at + length]), [n for n, part in enumerate(parts) if part.isdigit()]
    if numbers and random.random() < 0.1:
        parts[random.choice(numbers)] = random.choice(_NUMBERS)
    else:
        odd, other = random.choice(_ODD), random.choice(parts)
        run = random.choice((own, odd)) * (5_000 // max(len(own), 1)) if random.random() < 0.3 else own * 2
        parts[at : at + length] = [random.choice((b"", odd, odd + own, other, other + own, run))]
    return b"".join(parts)


class Hang(BaseException):
    pass


def _stop(*_):
    raise Hang


@contextmanager
def watched():
    earlier = signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def fuzz(read, content, cost=1):
    """`read` gives a result or our own error for every damaged copy. A costly one gets so many times fewer."""
    content = content.encode() if isinstance(content, str) else content
    read(content)
    faults = {}
    for number in range(max(EXAMPLES // cost, 1)):
        damaged = mutated(content, Random(f"{SEED} {number}"))
        try:
            with watched(), suppress(InputError):
                read(damaged)
        except (Exception, Hang) as error:
            place = traceback.extract_tb(error.__traceback__)[-3:]
            where = " ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in place)
            faults.setdefault(where, f"Copy {number}: {error!r:.300} at {where} for {damaged!r:.600}")
    assert not faults, "\n".join(faults.values())
