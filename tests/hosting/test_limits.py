"""The real site, under a cap on its memory, refuses what is past a limit and takes what is just below it."""

import resource
from io import BytesIO
from itertools import chain, repeat
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import pytest

from alternant.studies.uploads import FILE_LIMIT
from tests.fixtures import Server

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
ROOM = 400_000_000  # bytes beyond what the idle site has
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    settings = {"ALTERNANT_UPLOAD_LIMIT_MB": "600", "MALLOC_ARENA_MAX": "2"}
    server = Server(tmp_path_factory.mktemp("capped"), "--workers", "0", environment=settings)
    server.owner.post("/api/studies", json={"name": "Limits"}).raise_for_status()
    cap = psutil.Process(server.process.pid).memory_info().data + ROOM
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
    yield server
    server.kill()


def files(count, content, field="files"):
    for number in range(count):
        yield f'--b\r\nContent-Disposition: form-data; name="{field}"; filename="{number}.txt"\r\n\r\n'.encode()
        yield from content()
        yield b"\r\n"
    yield b"--b--\r\n"


def megabytes(count):
    return repeat(b"word " * 200_000, count)


def bomb():
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr("manifest.json", bytes(60_000_000))
    return {"file": ("bomb.alternant", packed.getvalue())}


PAST_A_LIMIT = {
    "a body": ("/api/studies", lambda: {"content": chain([b'{"name": "'], megabytes(500))}, 413),
    "an upload": ("/api/studies/1/corpus", lambda: {"content": files(1, lambda: megabytes(610))}, 413),
    "its files": ("/api/studies/1/corpus", lambda: {"content": files(FILE_LIMIT + 1, lambda: [b"x"])}, 400),
    "an archive": ("/api/archives", lambda: {"files": bomb()}, 422),
    "nesting": ("/api/studies", lambda: {"content": b"[" * 1_000_000}, 400),
    "a name": ("/api/studies", lambda: {"json": {"name": "word " * 700_000}}, 422),
    "answers": ("/api/studies/1/judgements", lambda: {"json": [{"id": 1, "verdict": "keep"}] * 100_000}, 422),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_at_little_cost(capped, case):
    path, body, status = PAST_A_LIMIT[case]
    request, site = body(), psutil.Process(capped.process.pid)
    if "content" in request:
        request["headers"] = MULTIPART if "corpus" in path else {"Content-Type": "application/json"}
    response = capped.owner.post(path, **request)
    assert response.status_code == status, response.text
    assert response.json()["detail"] and site.is_running()
    assert capped.owner.get("/api/studies/1").json()["jobs"] == []


def test_an_upload_of_thousands_of_files_does_not_sit_in_memory(capped):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < FILE_LIMIT:
        pytest.skip("needs to open many files")
    study = capped.owner.post("/api/studies", json={"name": "450 MB"}).json()["id"]
    upload = files(3_000, lambda: [b"word " * 30_000])
    assert capped.owner.post(f"/api/studies/{study}/corpus", content=upload, headers=MULTIPART).status_code == 202
