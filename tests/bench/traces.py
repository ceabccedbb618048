"""Large traces for the benchmark. Each is one block of events, repeated with `@` replaced by a rising number."""
import gzip
import json
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parents[2] / "resources" / "samples"
Event = dict[str, Any]
Dump = Callable[[Event], str]


def as_kineto(event: Event) -> str:
    plain = json.dumps({key: value for key, value in event.items() if key != "args"})[1:-1]
    return "  {\n    " + plain + (',\n    "args": {\n      ' + json.dumps(event["args"])[1:-1] + "\n    }" if "args" in event else "") + "\n  }"


def on_one_line(event: Event) -> str:
    return json.dumps(event, separators=(",", ":"))


def with_sorted_keys(event: Event) -> str:
    return as_kineto(dict(sorted(event.items(), reverse=True)))


def moved(value: float) -> str:
    return f"@{value:012.3f}"


def write(path: Path, events: list[Event], dump: Dump, blocks: int, head: str = '{"traceEvents": [', tail: str = "]}") -> Path:
    separator = "," if dump is on_one_line else ",\n"
    block = re.sub(r'"(@[\d.]+)"', r"\1", separator.join(map(dump, events)))
    with path.open("w") as out:
        for number in range(blocks):
            out.write((separator if number else head) + block.replace("@", str(6_100_000 + number)))
        out.write(tail)
    return path


def blocks_for(events: list[Event], dump: Dump, megabytes: int) -> int:
    text = ",\n".join(map(dump, events))
    return round(megabytes * 1e6 / (len(text) + 4 * text.count("@")))


def gpu_step() -> list[Event]:
    """A synthetic step of 1,000 launches: two operators, a call, a kernel and two flow events each."""
    rng, hosts, devices, now = random.Random(1), [], [], 1.0
    for i in range(1000):
        length, link = rng.uniform(20, 90), f"@{i:04}"
        args = {"External id": link, "Record function id": 0, "Sequence number": i, "Input type": ["float", "float"],
                "Input Dims": [[32, 64 << i % 4, 768], [768, 256 << i % 5]], "Ev Idx": i}
        for depth in range(2):
            hosts.append({"ph": "X", "cat": "cpu_op", "name": f"aten::op{i % 10}_{depth}", "pid": 40, "tid": 40,
                          "ts": moved(now + depth), "dur": round(length - 3 * depth, 3), "args": args})
        devices += [
            {"ph": "X", "cat": "kernel", "name": f"void at::native::elementwise_kernel<{i % 400}, at::native::functor<float>, std::array<char*, 3> >(int, float)",
             "pid": 0, "tid": 7, "ts": moved(now + 15), "dur": round(length * 0.6, 3),
             "args": {"External id": link, "queued": 0, "device": 0, "context": 1, "stream": 7, "correlation": link, "registers per thread": 64,
                      "shared memory": 16384, "blocks per SM": 2.4, "warps per SM": 19.2, "grid": [i, 1, 1], "block": [256, 1, 1]}},
            {"ph": "f", "id": link, "pid": 0, "tid": 7, "ts": moved(now + 15), "cat": "ac2g", "name": "ac2g", "bp": "e"},
            {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 40, "tid": 40, "ts": moved(now + 5), "dur": 6.0,
             "args": {"External id": link, "cbid": 211, "correlation": link}},
            {"ph": "s", "id": link, "pid": 40, "tid": 40, "ts": moved(now + 5), "cat": "ac2g", "name": "ac2g"}]
        now += length + 1
    step = {"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#@", "pid": 40, "tid": 40, "ts": moved(0), "dur": round(now, 3),
            "args": {"External id": 0}}
    return [step, *hosts, *devices]


def with_products(step: list[Event]) -> list[Event]:
    """The same step with every launch in a matrix product, so that each has its arguments read again."""
    return [{**event, "name": "aten::mm"} if re.fullmatch(r"aten::op\d_0", event["name"]) else event for event in step]


def with_modules(step: list[Event]) -> list[Event]:
    """The same step with a module around each launch, and one around every ten of those."""
    def start_of(event: Event) -> float:
        return float(event["ts"][1:])

    def module(kind: str, number: int, first: Event, last: Event, margin: float) -> Event:
        return {"ph": "X", "cat": "python_function", "name": f"nn.Module: {kind}_{number}", "pid": 40, "tid": 40,
                "ts": moved(start_of(first) - margin), "dur": round(start_of(last) + last["dur"] - start_of(first) + 2 * margin, 3),
                "args": {"Python id": number, "Python module id": number}}

    outer = [event for event in step if event["cat"] == "cpu_op"][::2]
    return [*step, *(module(f"Part{i % 10}", i // 10, call, call, 0.1) for i, call in enumerate(outer)),
            *(module("Layer", i // 10, outer[i], outer[i + 9], 0.2) for i in range(0, len(outer), 10))]


def one_long_step() -> list[Event]:
    """Only launches and kernels, and no steps: all of the file is one sequence in which to look for repeats."""
    return [event for event in gpu_step() if event["cat"] in ("kernel", "cuda_runtime")]


def repeatable(events: list[Event]) -> list[Event]:
    timed = [event for event in events if "ts" in event and event["ph"] != "M"]
    first = min(event["ts"] for event in timed)
    return [{**event, "ts": moved(event["ts"] - first)} for event in timed]


def real_pytorch() -> list[Event]:
    return repeatable(json.load(gzip.open(next((SAMPLES / "pytorch-cpu").glob("*.gz"))))["traceEvents"])


def real_onnxruntime() -> list[Event]:
    return repeatable(json.loads(next((SAMPLES / "onnxruntime-fused").glob("*.json")).read_text()))


def synthetic_paddle() -> list[Event]:
    text = (SAMPLES.parents[1] / "tests/fixtures/paddle/worker.paddle_trace.json").read_text()
    text = re.sub(r'"start_time": "[\d.]+', '"start_time": "9000000.000', text).replace('id": 4', 'id": "@0"')
    return repeatable(json.loads(text)["traceEvents"])
