"""Synthetic inputs that grow in one direction each. A writer fills a folder, and gives the command that reads it."""
import json
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from traces import Event

Command = list[str | Path]


class Direction(NamedTuple):
    what: str
    size: int
    """The smaller of the two sizes that are measured."""
    write: Callable[[Path, int], Command]
    sign: str
    """Stands in the output only if the work was really done."""


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    """In protobuf's wire format."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def slice_of(category: str, name: str, start: int, length: int, arguments: Event, thread: int = 1) -> Event:
    return {"ph": "X", "cat": category, "name": name, "pid": thread, "tid": thread, "ts": start, "dur": length, "args": arguments}


def pytorch_trace(steps: list[list[str]]) -> str:
    """Each name is an operator that launches one kernel."""
    events, now = [], 0
    for number, names in enumerate(steps):
        events.append(slice_of("user_annotation", f"ProfilerStep#{number}", now, 40 * len(names), {}))
        for name in names:
            ids, spread = {"External id": now + 1, "correlation": now + 1}, len(events) * 7919 % 2003
            events += [slice_of("cpu_op", name, now + 1, 10 + spread % 23, ids), slice_of("cuda_runtime", "cudaLaunchKernel", now + 2, 3, ids),
                       slice_of("kernel", f"{name}_kernel", now + 6, 3 + spread % 29, ids, thread=7)]
            now += 40
    return json.dumps({"schemaVersion": 1, "traceEvents": events})


def many_names(path: Path, count: int) -> Path:
    path.write_text(pytorch_trace([[f"operator{number}" for number in range(count)]]))
    return path


def runs_in_archive(folder: Path, count: int) -> Command:
    trace = folder / "trace.json"
    trace.write_text(pytorch_trace([[f"aten::op{number}" for number in range(30)]] * 30))
    with tarfile.open(folder / "runs.tar.gz", "w:gz", compresslevel=1) as archive:
        for number in range(count):
            archive.add(trace, f"run{number}.json")
    return ["report", folder / "runs.tar.gz", "--table", "runs"]


def ranks_of_a_job(folder: Path, count: int) -> Command:
    """Ten steps of 200 operators and 20 all-reduces. Rank 7 comes late to each."""
    for rank in range(count):
        events = []
        for number in range(200):
            start, late = 5000 * number, 2000 if rank == 7 else rank % 5
            if number % 20 == 0:
                events.append(slice_of("user_annotation", f"ProfilerStep#{number // 20}", start, 100_000, {}))
            for place in range(10):
                ids = {"External id": start + place + 1, "correlation": start + place + 1}
                at = start + 100 * place
                kernel = ("ncclKernel_AllReduce", at + 10 + late, 3000 - late) if place == 9 else ("gemm", at + 10, 80)
                events += [slice_of("cpu_op", "aten::mm", at + 1, 50, ids), slice_of("cuda_runtime", "cudaLaunchKernel", at + 2, 3, ids),
                           slice_of("kernel", *kernel, ids, thread=7)]
        trace = {"distributedInfo": {"rank": rank, "world_size": count}, "traceEvents": events}
        (folder / f"rank{rank}.json").write_text(json.dumps(trace))
    return ["report", folder, "--table", "runs"]


def new_name_in_each_step(folder: Path, count: int) -> Command:
    trace = folder / "trace.json"
    trace.write_text(pytorch_trace([["aten::mm", "aten::add", "aten::relu", f"request{number}"] for number in range(count)]))
    return ["diff", trace, trace]


def onnx_node(name: str, kind: str, inputs: list[str], output: str) -> bytes:
    return field(1, b"".join(field(1, tensor) for tensor in inputs) + field(2, output) + field(3, name) + field(4, kind))


def write_session(folder: Path, name: str, length: int, is_renamed: bool) -> None:
    """A chain of Conv and Relu: the model, the optimized one in which each pair is fused, and the profile."""
    kept = [f"value{place}" for place in range(length + 1)]
    tensors = [kept[0], *(f"token{place}" for place in range(1, length)), kept[-1]] if is_renamed else kept
    layers = [f"fused{place}" if is_renamed and place else f"/{name}/{place}/Conv" for place in range(length)]
    original, optimized, rest = [], [], [field(11, field(1, kept[0])), field(12, field(1, kept[-1]))]
    for place, layer in enumerate(layers):
        original += [onnx_node(f"/{name}/{place}/Conv", "Conv", [kept[place], f"weight{place}"], f"sum{place}"),
                     onnx_node(f"/{name}/{place}/Relu", "Relu", [f"sum{place}"], kept[place + 1])]
        optimized.append(onnx_node(layer, "FusedConv", [tensors[place], f"weight{place}"], tensors[place + 1]))
        rest.append(field(5, field(8, f"weight{place}")))
    for suffix, nodes in ((".onnx", original), (".optimized.onnx", optimized)):
        (folder / (name + suffix)).write_bytes(field(1, 8) + field(7, b"".join(nodes + rest)))
    arguments = {"op_name": "FusedConv", "provider": "CPUExecutionProvider"}
    events = [slice_of("Node", f"{layer}_kernel_time", 10 * place + 1, 8, arguments) for place, layer in enumerate(layers)]
    events.append(slice_of("Session", "model_run", 0, 10 * length + 2, {}))
    (folder / f"{name}.json").write_text(json.dumps(events))


def sessions_in_one_folder(folder: Path, count: int) -> Command:
    for number in range(count):
        write_session(folder, f"model{number}", 20, is_renamed=False)
    return ["report", folder, "--table", "runs"]


def renamed_graph(folder: Path, length: int) -> Command:
    write_session(folder, "model", length, is_renamed=True)
    return ["report", folder, "--table", "origins"]


def calculator_chain(folder: Path, length: int) -> Command:
    process = 2
    trace = [field(1, 1_700_000_000_000_000), field(4, "")]
    trace += [field(3, f"Stage{place}") for place in range(length)] + [field(4, f"stream{place}") for place in range(length + 1)]
    for frame in range(0, 2_000_000, 100_000):
        for place in range(length):
            start = frame + 20 * place + 5
            packets = field(6, field(1, start - 2) + field(2, start) + field(3, frame) + field(4, place + 1)) + field(7, field(3, frame) + field(4, place + 2))
            trace.append(field(5, field(1, place) + field(2, frame) + field(3, process) + field(4, start) + field(5, start + 15) + packets))
    (folder / "0.binarypb").write_bytes(field(1, b"".join(trace)))
    return ["report", folder, "--table", "calculators"]


DIRECTIONS = [
    Direction("runs in a `.tar.gz`", 50, runs_in_archive, "run49"),
    Direction("ONNX Runtime runs in one folder", 200, sessions_in_one_folder, "model199"),
    Direction("ranks of a job, 200 collectives each", 52, ranks_of_a_job, "straggler is rank 7"),
    Direction("calculators in a chain", 2000, calculator_chain, "Stage"),
    Direction("steps with a new name each, in `diff`", 1000, new_name_in_each_step, "aten::mm"),
    Direction("layers of a renamed ONNX graph", 5000, renamed_graph, "fused"),
]
