#!/usr/bin/env python3
"""--via, through commands that stand in for a link and a queue, and through an sshd of its own on loopback.

    test-via.py PROGRAM
"""

import getpass
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from tap import Skip, run_tests

PROGRAM = Path(sys.argv[1]).resolve()
ENVIRONMENT = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
KERNEL = """// let: N=40
// launch: grid=auto block=32
// args: in=u8[N]:../data/in.pgm out=i32[N]:out
#include "store.cuh"
__global__ void copy(const unsigned char *in, int *out) { store(out, threadIdx.x + 32 * blockIdx.x, in[threadIdx.x]); }
"""


def warpglass(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)


def link(folder: Path, script: str) -> str:
    """The option for a shell script that gets `warpglass serve` as its arguments."""
    (folder / "link").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "link").chmod(0o755)
    return f"--via={shlex.quote(str(folder / 'link'))}"


def test_a_kernels_files_travel_with_it(folder: Path) -> None:
    for name in ("work/data", "work/common", "work/src"):
        (folder / name).mkdir(parents=True)
    (folder / "work/src/copy.cu").write_text(KERNEL)
    (folder / "work/common/store.cuh").write_text("__device__ void store(int *to, int i, int value)\n{ to[i] = value; }\n")
    (folder / "work/data/in.pgm").write_bytes(b"P5 40 1 255\n" + bytes(range(40)))
    run = ["run", "work/src/copy.cu", "--engine=sim", "--json"]
    here = warpglass(folder, *run, "--save=out=here.npy")
    there = warpglass(folder, *run, "--save=out=there.npy", link(folder, 'cd /; exec "$@"'))
    assert (here.returncode, there.returncode) == (1, 1), there.stderr
    assert json.loads(there.stdout) == json.loads(here.stdout) and "work/common/store.cuh" in there.stdout
    assert (folder / "there.npy").read_bytes() == (folder / "here.npy").read_bytes()


def test_a_banner_does_no_harm(folder: Path) -> None:
    via = link(folder, r'''printf 'Welcome\033]0;title\007\n\377\0{"a": 1}\nno line end'; echo quota >&2; exec "$@"''')
    result = warpglass(folder, "why", "matrix-add", "--engine=sim", "--json", via)
    assert result.returncode == 0 and json.loads(result.stdout)["launches"][0]["estimate"]["ms"] > 0
    assert "Welcome" in result.stderr and "\033" not in result.stderr


def test_each_failure_says_what_it_is(folder: Path) -> None:
    for script, words in [
        ('PATH=/nowhere; exec "$@"', "finds no warpglass"),
        ("echo '@warpglass-serves 0.0.1 (protocol 0)'; cat", "reaches Warpglass 0.0.1"),
        ("echo 'Permission denied' >&2; exit 255", "Permission denied"),
        ('"$@" </dev/null; read -r request; echo "@warpglass result 1 AAAA"; cat', "makes no sense"),
        ('"$@" </dev/null; cat', "as a terminal does"),
        ('"$@" </dev/null', "was lost"),
        ('CUDA_VISIBLE_DEVICES= exec "$@"', "Through “"),
    ]:
        result = warpglass(folder, "run", "matrix-add", "--engine=gpu", "--json", link(folder, script))
        assert result.returncode == 2 and words in result.stderr, (script, result.stderr)
        assert json.loads(result.stdout)["launches"][0]["failure"]
    assert "could not be started" in warpglass(folder, "run", "matrix-add", f"--via={folder}/none").stderr
    assert "close each quote" in warpglass(folder, "run", "matrix-add", "--via=ssh 'lab").stderr


def test_a_sweep_has_one_connection_and_keeps_its_points(folder: Path) -> None:
    # This link drops when the third job comes.
    relay = """n=0; while read -r line; do
      case $line in '@warpglass run'*) n=$((n + 1)); [ $n -lt 3 ] || break;; esac; echo "$line"; done"""
    via = link(folder, f'echo started >>log; {{ {relay}; }} | "$@"')
    result = warpglass(folder, "sweep", "copy-strided", "--over=STRIDE=1,2,4,8", "--engine=sim", "-o", "r.json", via)
    assert result.returncode == 2 and "was lost" in result.stderr, result.stderr
    assert [launch["constants"]["STRIDE"] for launch in json.loads((folder / "r.json").read_text())["launches"]] == [1, 2]
    assert (folder / "log").read_text() == "started\n"


def test_a_queue_is_shown_and_can_be_left(folder: Path) -> None:
    via = link(folder, 'echo "job $$ queued" >&2; exec sleep 600')
    with subprocess.Popen([PROGRAM, "run", "matrix-add", via], stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        queued = int(process.stderr.readline().split()[1])
        process.send_signal(signal.SIGTERM)
        assert "Stopped" in process.stderr.read() and process.wait() == 2
    assert not Path(f"/proc/{queued}").exists()


def test_the_server_refuses_what_is_no_request(folder: Path) -> None:
    for line in ("hello", "@warpglass run 1 AAAA", "@warpglass run", "@warpglass run -1 eJwDAAAAAAE="):
        result = subprocess.run([PROGRAM, "serve"], input=line + "\n", capture_output=True, text=True)
        assert result.returncode == 2 and "makes no sense" in result.stderr


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_it_works_through_ssh(folder: Path) -> None:
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if sshd is None or shutil.which("ssh") is None:
        raise Skip("There is no sshd.")
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    with socket.socket() as finder:
        finder.bind(("127.0.0.1", 0))
        port = finder.getsockname()[1]
    (folder / "banner").write_text("Welcome to the lab\n")
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd.conf").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\nPidFile none\n"
        f"Banner {folder}/banner\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
    )
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)

    ssh = f"ssh -F none -p {port} -i {folder}/user -o UserKnownHostsFile={folder}/known -o BatchMode=yes -o IdentitiesOnly=yes"
    passed = [f"{name}={value}" for name, value in ENVIRONMENT.items() if name.startswith(("XDG_CACHE", "ASAN", "LSAN", "WARPGLASS_CUDA"))]
    via = f"--via={ssh} {getpass.getuser()}@127.0.0.1 env " + shlex.quote(shlex.join([f"PATH={PROGRAM.parent}", *passed]))
    with subprocess.Popen([sshd, "-D", "-f", folder / "sshd.conf", "-E", folder / "log"]) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    raise Skip("sshd does not start here.")
                time.sleep(0.05)
            result = warpglass(folder, "sweep", "matmul-tiled", "--over=TILE=2,4", "--engine=sim", "-o", "r.json", via)
        finally:
            server.terminate()
    assert result.returncode == 0 and "Welcome to the lab" in result.stderr, result.stderr + (folder / "log").read_text()
    assert [launch["reference"] for launch in json.loads((folder / "r.json").read_text())["launches"]] == ["matches"] * 2
    assert (folder / "log").read_text().count("Accepted publickey") == 1


run_tests(globals())
