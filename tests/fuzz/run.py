"""Fuzzes the readers, one after another on each core, seeded from the fixtures and samples.

usage: run.py BUILD_FOLDER [SECONDS [FORMAT...]]      after `cmake --preset asan && cmake --build --preset asan`
"""
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FORMATS = ["tensorrt", "netrans", "onnxruntime", "pytorch", "paddle", "chrome", "tensorflow", "mediapipe", "nsight", "xla",
           "openvino", "litert", "rknn"]


def fuzz(build: Path, seconds: int, name: str) -> bool:
    corpus = build / "fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for folder in [*ROOT.glob("tests/fixtures/*"), *ROOT.glob("resources/samples/*")]:
        if folder.name.replace("npu", "netrans").startswith(name):
            files = [file.read_bytes() for file in sorted(folder.iterdir()) if file.suffix not in (".py", ".gz")]
            (corpus / folder.name).write_bytes(b"\n=NEXT=\n".join(files))
    done = subprocess.run([build / "bin" / "layerscope_fuzz", f"-max_total_time={seconds}", "-timeout=20", "-print_final_stats=1",
                           f"-artifact_prefix={corpus}-", corpus], env={**os.environ, "LAYERSCOPE_FUZZ_FORMAT": name},
                          capture_output=True, text=True, errors="replace")
    corpus.with_suffix(".log").write_text(done.stderr)
    count = re.search(r"executed_units: (\d+)", done.stderr)
    verdict = "clean" if done.returncode == 0 else f"FAILED, see {corpus}.log"
    print(f"{name}: {count[1] if count else 0} inputs, {verdict}", flush=True)
    return done.returncode == 0


def main() -> int:
    seconds = int(sys.argv[2]) if len(sys.argv) > 2 else 300
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(lambda name: fuzz(Path(sys.argv[1]), seconds, name), sys.argv[3:] or FORMATS))) else 1


if __name__ == "__main__":
    sys.exit(main())
