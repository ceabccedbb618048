"""Checks the direction of includes, and runs clang-format and clang-tidy on all the C++ code. A file that passed
clang-tidy is not checked again until it, a header that it includes, its flags or the configuration changes.

usage: run.py BUILD_FOLDER
"""
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import layers

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "layerscope-lint"
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
# clang-tidy walks a large tree many times, which is faster in huge pages. Other C libraries ignore the setting.
TIDY_ENVIRONMENT = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1", **os.environ}
PLUGIN_SOURCE = ROOT / "tests/lint/owncode.cpp"
PLUGIN_FLAGS = ["-std=c++17", "-isystem", "/usr/lib/llvm-19/include"]


def sources(pattern: str) -> list[Path]:
    return sorted(path for folder in ("app", "core", "ui", "tests") for path in (ROOT / folder).rglob(pattern))


def with_headers(file: Path, found: set[Path]) -> set[Path]:
    if file.is_file() and file not in found:
        found.add(file)
        for name in INCLUDE.findall(file.read_text(encoding="utf-8")):
            with_headers(ROOT / name.replace(".pb.h", ".proto"), found)
    return found


def clang_flags(command: str) -> list[str]:
    """The compiler's flags, less GCC's precompiled header and what only GCC knows."""
    words = shlex.split(re.sub(r" -include \S+cmake_pch\S+| -o \S+| -c \S+", "", command))[1:]
    return [word for word in words if word.startswith(("-I", "-isystem", "-D", "-std", "-fPI", "/"))]


def built_plugin(tool_version: bytes) -> Path:
    plugin = CACHE / f"{hashlib.sha256(tool_version + PLUGIN_SOURCE.read_bytes()).hexdigest()}.so"
    if not plugin.exists():
        unfinished = plugin.with_suffix(f".{os.getpid()}")
        subprocess.run(["g++", *PLUGIN_FLAGS, "-shared", "-fPIC", PLUGIN_SOURCE, "-o", unfinished], check=True)
        unfinished.replace(plugin)
    return plugin


def run_tidy(file: Path, flags: list[str], plugin: Path) -> subprocess.CompletedProcess[str]:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--load={plugin}", str(file), "--", *flags]
    return subprocess.run(command, capture_output=True, text=True, env=TIDY_ENVIRONMENT)


def finds_planted_faults(plugin: Path) -> bool:
    """The plug-in narrows what is checked, so make sure that a source and its header still are."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "core")
        folder.mkdir()
        (folder / "planted.h").write_text("#include <string>\ninline bool isEmpty(std::string text) { return text.empty(); }\n")
        (folder / "planted.cpp").write_text('#include "planted.h"\nint __half;\ndouble half(int a) { return a / 2 * 1.0; }\n')
        report = run_tidy(folder / "planted.cpp", [], plugin).stdout
    return all(check in report for check in ("unnecessary-value-param", "reserved-identifier", "integer-division"))


def tidy(file: Path, flags: list[str], plugin: Path) -> str:
    digest = hashlib.sha256(plugin.name.encode() + (ROOT / ".clang-tidy").read_bytes() + " ".join(flags).replace(str(ROOT), "").encode())
    for path in sorted(with_headers(file, set())):
        digest.update(path.read_bytes())
    passed = CACHE / digest.hexdigest()
    if passed.exists():
        return ""
    done = run_tidy(file, flags, plugin)
    if done.returncode != 0:
        return done.stdout or done.stderr or f"{file}: clang-tidy failed\n"
    passed.touch()
    return ""


def includes_run_one_way(build: Path) -> bool:
    paths = [path for path in sources("*.cpp") + sources("*.h") if not path.is_relative_to(ROOT / "tests")]
    texts = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    faults = layers.faults_in(texts, (build / "layers.txt").read_text(encoding="utf-8"))
    for fault in faults:
        print(fault)
    return not faults


def main() -> int:
    if not includes_run_one_way(Path(sys.argv[1])):
        return 1
    database = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text(encoding="utf-8"))
    flags = {Path(entry["file"]).resolve(): clang_flags(entry["command"]) for entry in database}
    flags[PLUGIN_SOURCE] = PLUGIN_FLAGS
    files = sources("*.cpp")
    formatted = subprocess.run(["clang-format-19", "--dry-run", "--Werror", *files, *sources("*.h")]).returncode == 0
    CACHE.mkdir(parents=True, exist_ok=True)
    plugin = built_plugin(subprocess.run(["clang-tidy-19", "--version"], capture_output=True, check=True).stdout)
    if not finds_planted_faults(plugin):
        print("lint: clang-tidy misses faults that were planted for it")
        return 1
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = 0
        for report in pool.map(lambda file: tidy(file, flags[file], plugin), files):
            print(report, end="", flush=True)
            faults += bool(report)
    print(f"lint: format {'clean' if formatted else 'differs'}; clang-tidy found faults in {faults} of {len(files)} files")
    return 0 if formatted and faults == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
