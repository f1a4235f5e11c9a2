"""Install from a built wheel and from a git URL, outside the checkout, and run the main job with no network.

python -m benchmarks.installs

Needs uv and git. The second run is in a network namespace of its own where `unshare` can make one.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
MAIN_JOB = """
import json, socket, subprocess, sys, time, urllib.request
from pathlib import Path

if "offline" in sys.argv:  # a new namespace has only its loopback, and that is down
    import fcntl, struct
    fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH14x", b"lo", 1))
command = str(Path(sys.executable).with_name("alternant"))
site = subprocess.Popen([command, "serve", "--no-browser", "--port", "0", "--workers", "1"], stdout=subprocess.PIPE)
try:
    url = site.stdout.readline().decode().partition("/sign-in/")[0]
    headers = {"Authorization": "Bearer " + subprocess.check_output([command, "token"], text=True).strip()}
    headers["Content-Type"] = "application/json"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path, method="GET", body=None):
        request = urllib.request.Request(url + path, body, headers, method=method)
        return opener.open(request).read()

    ask("/sample", "POST")
    study = json.loads(ask("/api/studies"))[0]["id"]
    while json.loads(ask(f"/api/studies/{study}"))["status"] == "working":
        time.sleep(0.2)
    item = json.loads(ask(f"/api/studies/{study}/queue"))[0]["id"]
    ask(f"/api/candidates/{item}/judgement", "PUT", b'{"verdict": "keep"}')
    assert len(ask(f"/api/studies/{study}/export?format=jsonl").splitlines()) == 1
    ask(f"/studies/{study}/check"), ask("/static/site.css")
finally:
    site.terminate()
"""


def main() -> None:
    isolate = ["unshare", "--map-root-user", "--net"]
    can_isolate = sys.platform == "linux" and subprocess.run([*isolate, "true"]).returncode == 0
    with TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
        wheel = next(folder.glob("*.whl"))
        print(f"The wheel has {wheel.stat().st_size / 1e6:.0f} MB")
        for number, source in enumerate((str(wheel), f"git+{ROOT.as_uri()}")):
            home, started = folder / str(number), time.perf_counter()
            python = home / "bin" / "python"
            subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, home], check=True, cwd=folder)
            subprocess.run(["uv", "pip", "install", "--quiet", "--python", python, source], check=True, cwd=folder)
            installed = time.perf_counter()
            fresh = {name: value for name, value in os.environ.items() if not name.startswith(("ALTERNANT_", "PYTHON"))}
            fresh |= {"XDG_CACHE_HOME": str(home / "cache"), "XDG_DATA_HOME": str(home / "data")}
            subprocess.run([python, "-c", MAIN_JOB], check=True, cwd=folder, env=fresh)
            print(
                f"{source}: installed in {installed - started:.0f} s, first run {time.perf_counter() - installed:.0f} s"
            )
            if can_isolate:
                subprocess.run([*isolate, python, "-c", MAIN_JOB, "offline"], check=True, cwd=folder, env=fresh)
            print("The second run needed no network." if can_isolate else "No run without a network was possible.")


if __name__ == "__main__":
    main()
