"""Writes this sample: an invented export of Nsight Systems for the engine of tensorrt-synthetic. No figure was measured."""
import json
import random
import shutil
import sqlite3
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROCESS = 1 << 48 | 4200 << 24
THREAD = PROCESS | 4200
SCHEMA = """
PRAGMA page_size = 1024;
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
CREATE TABLE NVTX_EVENTS (start, end, eventType, text, globalTid, domainId);
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid, demangledName, gridX, blockX);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, correlationId, globalPid, copyKind, bytes);
"""


class Export:
    """The host and the device each have a clock, in nanoseconds."""

    def __init__(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self.database = sqlite3.connect(path)
        self.database.executescript(SCHEMA)
        self.texts: dict[str, int] = {}
        self.host = self.device = 1_000_000
        self.correlation = 0

    def insert(self, table: str, *values: int | str | None) -> None:
        self.database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def id_of(self, text: str) -> int:
        if text not in self.texts:
            self.texts[text] = len(self.texts)
            self.insert("StringIds", self.texts[text], text)
        return self.texts[text]

    def call(self, name: str, length: int) -> None:
        self.correlation += 1
        self.insert("CUPTI_ACTIVITY_KIND_RUNTIME", self.host + 500, self.host + 500 + length, THREAD, self.correlation, self.id_of(name))
        self.host += length + 1000

    def run(self, table: str, length: int, *rest: int) -> None:
        start = max(self.host + 2000, self.device + 1200)
        self.device = start + length
        self.insert(f"CUPTI_ACTIVITY_KIND_{table}", start, self.device, 0, 7, self.correlation, PROCESS, *rest)

    def end_range(self, text: str, start: int) -> None:
        self.insert("NVTX_EVENTS", start, self.host, 59, text, THREAD, 1)
        self.host += 400


def main() -> None:
    source = HERE.parent / "tensorrt-synthetic"
    layer_file = next(source.glob("*.graph.json"))
    shutil.copy(layer_file, HERE)
    layers = json.loads(layer_file.read_text())["Layers"]
    averages = {row["name"]: row["averageMs"] for row in json.loads(next(source.glob("*.profile.json")).read_text())[1:]}
    rng = random.Random(1)
    export = Export(HERE / "run.sqlite")
    export.insert("NVTX_EVENTS", 0, None, 75, "TensorRT", THREAD, 1)
    for _ in range(6):
        export.call("cudaMemcpyAsync_v3020", 9000)
        export.run("MEMCPY", 52_000, 1, 1_228_800)
        inference = export.host
        for layer in layers:
            if layer["Name"] not in averages:
                continue
            start = export.host
            export.call("cudaLaunchKernel_v7000", rng.randrange(3500, 6000))
            kernel = layer.get("TacticName") or f"generic_{layer['LayerType'].lower()}_kernel"
            export.run("KERNEL", round(averages[layer["Name"]] * 1e6 * rng.uniform(0.85, 0.95)), export.id_of(kernel), rng.randrange(20, 400), 128)
            export.end_range(layer["Name"], start)
        export.end_range("ExecutionContext::enqueue", inference)
        export.call("cudaStreamSynchronize_v3020", max(export.device - export.host, 0) + 3000)
        export.host += 60_000
    export.database.commit()


main()
