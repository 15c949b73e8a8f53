# RUN: env VK_DRIVER_FILES=%caching-driver python3 %s
"""Compiled ops are kept on disk, and no state of that cache changes a result."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

home = tempfile.TemporaryDirectory(suffix="%")
os.chdir(home.name)
# Only vyre starts with an empty cache.
os.environ["MESA_SHADER_CACHE_DIR"] = os.environ["XDG_CACHE_HOME"]
os.environ["XDG_CACHE_HOME"] = home.name
os.umask(0)
cache = Path("vyre/ops")
Path("in").write_bytes(b"\xab\xcd")


def start(*flags, tool="vyre-run", prefix=()):
    return subprocess.Popen([*prefix, tool, "--op", "encode.hex", "in", *flags],
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(process, wanted=b"abcd"):
    assert (*process.communicate(), process.returncode) == (wanted, b"", 0), process.args


def list_entries():
    """An op that is compiled again gets a new file, and so another inode or time."""
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in cache.glob("llvmcache-*")}


def count_compiled(*flags, wanted=b"abcd", **options):
    before = list_entries()
    finish(start(*flags, **options), wanted)
    return len(list_entries().items() - before.items())


# Processes that race leave one private entry, which the next one uses.
for process in [start() for _ in range(3)]:
    finish(process)
[entry] = list_entries()
assert (cache.stat().st_mode & 0o777, entry.stat().st_mode & 0o777) == (0o700, 0o600)
assert count_compiled() == 0
sound = entry.read_bytes()

# The flags, the options, the target and the build are all in the key.
assert count_compiled("--param", "uppercase=true", wanted=b"ABCD") == 1
[uppercase] = list_entries().keys() - {entry}
assert count_compiled("-O0") == 1
assert count_compiled("--target", "portable") == 1
tool = shutil.which("vyre-run")
notes = subprocess.check_output(["llvm-readelf", "--notes", tool], text=True)
build = bytes.fromhex(re.search(r"Build ID: (\w+)", notes)[1])
rebuilt = Path(shutil.copy(tool, "rebuilt")).resolve()
rebuilt.write_bytes(rebuilt.read_bytes().replace(build, build[::-1], 1))
assert count_compiled(tool=rebuilt) == 1

# An op that is in the cache still gets its remarks.
scatter = "vyre-run --op data.scatter --input values=1 --input indices=0".split()
subprocess.run(scatter, check=True)
assert b"is not widened" in subprocess.run([*scatter, "--profile"], capture_output=True).stderr

# An entry that is damaged, another op's, or open to other users is replaced.
for contents in b"", sound[:-1], sound[:-1] + bytes([sound[-1] ^ 1]), uppercase.read_bytes():
    entry.write_bytes(contents)
    assert count_compiled() == 1 and entry.read_bytes() == sound
entry.chmod(0o666)
assert count_compiled() == 1
entry.unlink()
os.mkfifo(entry, 0o600)
assert count_compiled() == 1

# A cache that cannot be written is no error, and gets no leftovers.
entry.unlink()
entry.mkdir()
assert count_compiled() == 0
entry.rmdir()
assert count_compiled(prefix=["env", "XDG_CACHE_HOME=/dev/null"]) == 0

# It is bounded in files and in bytes, and the entries used longest ago go first.
for number in range(1100):
    (cache / f"llvmcache-{number}").touch()
with open(cache / "llvmcache-large", "wb") as large:
    large.truncate(300 << 20)
for path in list_entries():
    os.utime(path, (path.stat().st_atime - 3600,) * 2)
assert count_compiled() == 1
assert len(list_entries()) <= 1024 and entry.exists()
assert sum(path.stat().st_size for path in list_entries()) <= 256 << 20
