"""Measures Layerscope beside Node's JSON.parse, nlohmann's DOM and gzip, in one run. Needs 3 GB of disk; 6 with --huge.

usage: run.py BUILD_FOLDER [--huge [BASELINE] | --work | --engines | --cores [BASELINE] | --exports [BASELINE]]

--work measures only what counting work and finding faults cost, on 300 MB.
--engines measures only a network of 20,000 layers in each runtime's files.
--cores measures only CPU time, its serial share and SQL, on 1 GB.
--exports measures only Nsight Systems and XLA. BASELINE is another build's layerscope.
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import cores
import engines
import exports
import growth
import traces

BIN = Path(sys.argv[1]) / "bin"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str | Path], repeats: int = 5) -> Cost:
    """The best of some runs of the whole process, with the file in the page cache."""
    os.sync()
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
        if status != 0:
            sys.exit(f"failed: {command}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1000))
    return min(costs)


def operators_command(path: Path) -> list[str | Path]:
    """Runs it once, to be sure that it reads every event."""
    command: list[str | Path] = [BIN / "layerscope", "report", path, "--table", "operators"]
    done = subprocess.run(command, capture_output=True, text=True)
    if "left out" in done.stderr.lower() or done.stdout.count("\n") < 2:
        sys.exit(f"events were not read, so the time would mean nothing: {done.stderr}")
    return command


def report(path: Path, repeats: int = 5) -> Cost:
    return measure(operators_command(path), repeats)


def node(path: Path) -> Cost:
    return measure(["node", "-e", "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))", path], 2)


def show(what: str, ours: Cost, against: str, other: Cost) -> None:
    print(f"| {what} | {ours.seconds:.2f} s | {ours.megabytes:.0f} MB | {against}: {other.seconds:.2f} s | {ours.seconds / other.seconds:.2f} |", flush=True)


def check_totals(path: Path, step: list[traces.Event], blocks: int) -> None:
    done = subprocess.run([BIN / "layerscope", "report", path, "--table", "device-items", "--format", "json"], capture_output=True, check=True)
    found = sum(round(row["total_us"] * 1000) for row in json.loads(done.stdout)["rows"])
    if found != blocks * sum(round(event["dur"] * 1000) for event in step if event["cat"] == "kernel"):
        sys.exit(f"wrong kernel total for {path}")


def show_table(options: str, what: str, path: Path, expected: str) -> None:
    baseline = operators_command(path)
    command: list[str | Path] = [BIN / "layerscope", "report", path, *options.split()]
    if expected not in subprocess.run(command, capture_output=True, text=True).stdout:
        sys.exit(f"“{expected}” is missing from {options}, so the time would mean nothing")
    # In turns, since a virtual machine's speed drifts by more than the two differ.
    table, operators = [], []
    for _ in range(7):
        table.append(measure(command, 1))
        operators.append(measure(baseline, 1))
    show(f"`{options}` on {what}", min(table), "`--table operators`", min(operators))


def show_growth() -> None:
    print("| growth in | from | to | time | memory |\n| --- | --- | --- | --- | --- |")
    for direction in growth.DIRECTIONS:
        cells, costs = [], []
        for size in (direction.size, 10 * direction.size):
            with tempfile.TemporaryDirectory() as folder:
                # Written by a child: a process inherits its parent's peak memory.
                with ProcessPoolExecutor(1) as child:
                    command = [BIN / "layerscope", *child.submit(direction.write, Path(folder), size).result()]
                if subprocess.run(f"{shlex.join(map(str, command))} 2>&1 | grep -qF '{direction.sign}'", shell=True).returncode != 0:
                    sys.exit(f"{direction.what}: “{direction.sign}” is missing, so the time would mean nothing")
                costs.append(measure(command, 3))
                cells.append(f"{size:,}: {costs[-1].seconds:.2f} s, {costs[-1].megabytes:.0f} MB")
        small, large = costs
        print(f"| {direction.what} | {' | '.join(cells)} | {large.seconds / small.seconds:.1f} | {large.megabytes / small.megabytes:.1f} |", flush=True)


def window_times(path: Path) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(subprocess.run([BIN / "layerscope_bench", "window", path], capture_output=True, check=True).stdout)
    return result


def show_window(windows: dict[str, dict[str, Any]]) -> None:
    print(f"\n| window: until done (longest stall) | {' | '.join(windows)} |\n| --- |{' --- |' * len(windows)}")
    for action in next(iter(windows.values()))["actions"]:
        times = [window["actions"][action] for window in windows.values()]
        print(f"| {action} | " + " | ".join(f"{one['all_ms']:.0f} ms ({one['blocked_ms']:.0f} ms)" for one in times) + " |")
    memories = (", ".join(f"{value:.0f}" for value in window["megabytes"]) + " MB" for window in windows.values())
    print(f"| memory at the start, before closing and after | {' | '.join(memories)} |")


def show_work(folder: Path) -> None:
    step = traces.with_products(traces.gpu_step())
    file = traces.write(folder / "trace.json", step, traces.as_kineto, traces.blocks_for(step, traces.as_kineto, 300))
    by_shape = "--table operators --by-shape"
    done = subprocess.run([BIN / "layerscope", "report", file, *by_shape.split(), "--format", "json"], capture_output=True, check=True)
    if not any(row.get("macs") for row in json.loads(done.stdout)["rows"]):
        sys.exit("no work was counted, so the time would mean nothing")
    print("\n| `report` | time | memory | against | ratio |\n| --- | --- | --- | --- | --- |")
    show_table(by_shape, "300 MB of products", file, "aten::mm")
    show_table("--table findings", "the same", file, "precision-not-enabled")
    window = window_times(file)
    stall = max(action["blocked_ms"] for action in window["actions"].values())
    print(f"\nThe window shows this trace after {window['first_shown_ms']} ms, and its timeline and findings after "
          f"{window['actions']['open']['all_ms']:.0f} ms. The longest stall in any action is {stall} ms.")


def show_exports(folder: Path, baseline: Path | None) -> None:
    print("\n| `report --table operators` on | time | memory | against | ratio |\n| --- | --- | --- | --- | --- |")
    export, xspace = folder / "run.sqlite", folder / "host.xplane.pb"
    # Written by a child: a process inherits its parent's peak memory.
    with ProcessPoolExecutor(1) as child:
        events = child.submit(exports.write_export, export, 5_000_000).result()
        child.submit(exports.write_xspace, xspace, 1_000_000).result()
    bare: list[str | Path] = [BIN / "layerscope_bench", "step", export]
    if int(subprocess.run(bare, capture_output=True, check=True).stdout) != events:
        sys.exit("the bare loop missed rows, so its time would mean nothing")
    ours = report(export)
    show(f"an export of 5 million kernels, {ours.megabytes * 1e6 / events:.0f} bytes an event", ours, "a bare loop", measure(bare))
    export.unlink()
    ours = report(xspace)
    if baseline:
        other = measure([baseline, "report", xspace, "--table", "operators"])
        show("an XLA profile of a million events", ours, f"the baseline, in {other.megabytes:.0f} MB", other)
    else:
        print(f"| an XLA profile of a million events | {ours.seconds:.2f} s | {ours.megabytes:.0f} MB | | |")


def show_engines(folder: Path) -> None:
    print("\n| `report` on 20,000 layers | time | memory | against | ratio |\n| --- | --- | --- | --- | --- |")
    commands: dict[str, list[str | Path]] = {}
    for number, (what, write) in enumerate(engines.WRITERS.items()):
        run = folder / f"engine{number}"
        run.mkdir()
        # Written by a child: a process inherits its parent's peak memory.
        with ProcessPoolExecutor(1) as child:
            child.submit(write, run).result()
        commands[what] = [BIN / "layerscope", "report", run]
        done = subprocess.run([*commands[what], "--table", "summary", "--format", "json"], capture_output=True, check=True)
        summary = json.loads(done.stdout)["rows"][0]
        if b"warning" in done.stderr or (summary["layer_count"], summary["origin_count"]) != (engines.LAYERS, 3 * engines.LAYERS):
            sys.exit(f"{what} was not read whole, so the time would mean nothing: {done.stderr!r}")
    turns = [{what: measure(command, 1) for what, command in commands.items()} for _ in range(5)]
    best = {what: min(turn[what] for turn in turns) for what in commands}
    tensorrt = best.pop("TensorRT")
    for what, cost in best.items():
        show(what, cost, f"TensorRT, in {tensorrt.megabytes:.0f} MB", tensorrt)


def main(folder: Path) -> None:
    step, file = traces.gpu_step(), folder / "trace.json"
    blocks = {size: traces.blocks_for(step, traces.as_kineto, size) for size in (100, 300, 1000, 5000)}
    print("\n| `report --table operators` on | time | memory | against | ratio |\n| --- | --- | --- | --- | --- |")
    small = report(traces.write(file, step, traces.as_kineto, blocks[100]))
    show("100 MB, synthetic", small, "nlohmann's DOM", measure([BIN / "layerscope_bench", "dom", file], 1))
    for rank in range(64):
        (folder / "ranks").mkdir(exist_ok=True)
        os.link(file, folder / "ranks" / f"rank{rank}.json")
    show("64 of those, `--table runs`", measure([BIN / "layerscope", "report", folder / "ranks", "--table", "runs"], 1), "one", small)
    file.unlink()
    clean = report(traces.write(file, step, traces.as_kineto, blocks[300]))
    show("300 MB, synthetic", clean, "Node", node(file))
    with file.open("r+b") as out:
        out.seek(150_000_000)
        out.seek(150_000_000 + out.read(5_000_000).index(b"aten::"))
        out.write(b'"')
    show("the same with one broken event", report(file), "clean", clean)
    for what, dump in (("on one line", traces.on_one_line), ("with keys in another order", traces.with_sorted_keys)):
        show(f"the same {what}", report(traces.write(file, step, dump, blocks[300])), "clean", clean)
    for what, events, dump, head, tail in (
            ("a real PyTorch trace repeated", traces.real_pytorch(), traces.as_kineto, '{"traceEvents": [', "]}"),
            ("a real ONNX Runtime profile repeated", traces.real_onnxruntime(), json.dumps, "[", "]"),
            ("synthetic Paddle", traces.synthetic_paddle(), traces.as_kineto, '{"span_indx": "0", "traceEvents": [', "]}")):
        traces.write(file, events, dump, traces.blocks_for(events, dump, 300), head, tail)
        show(f"300 MB, {what}", report(file), "Node", node(file))
    large = report(traces.write(file, step, traces.as_kineto, blocks[1000]))
    show("1 GB, synthetic", large, "100 MB", small)
    check_totals(file, step, blocks[1000])
    show_table("--table blocks", "the same", file, "unplaced")
    subprocess.run(["gzip", "-k", file], check=True)
    show("the same gzipped", report(folder / "trace.json.gz", 3), "`gzip -dc`", measure(["gzip", "-dc", folder / "trace.json.gz"], 2))
    windows = {"1 GB": window_times(file)}
    for what, events, expected in (("1 GB with modules", traces.with_modules(step), "module"),
                                   ("1 GB that is one step", traces.one_long_step(), "inferred")):
        traces.write(file, events, traces.as_kineto, traces.blocks_for(events, traces.as_kineto, 1000))
        show_table("--table blocks", what, file, expected)
    if "--huge" in sys.argv:
        show("5 GB, synthetic", report(traces.write(file, step, traces.as_kineto, blocks[5000]), 2), "1 GB", large)
        check_totals(file, step, blocks[5000])
    windows["100,000 operator names"] = window_times(growth.many_names(file, 100_000))
    show_window(windows)
    frames = json.loads(subprocess.run([BIN / "layerscope_bench"], capture_output=True, check=True).stdout)
    print(f"\nTimeline frame, 1920x600, 10 million slices: median {frames['median_ms']:.1f} ms, 95th percentile {frames['p95_ms']:.1f} ms.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        options = sys.argv[2:]
        other_build = Path(options[1]) if len(options) > 1 else None
        if "--work" in options:
            show_work(Path(scratch))
        elif "--engines" in options:
            show_engines(Path(scratch))
        elif "--cores" in options:
            cores.show(Path(scratch), BIN, other_build)
        elif "--exports" in options:
            show_exports(Path(scratch), other_build)
        else:
            show_growth()
            cores.show(Path(scratch), BIN, other_build)
            show_exports(Path(scratch), other_build)
            show_engines(Path(scratch))
            # Before this process grows: a child inherits its peak memory.
            show_work(Path(scratch))
            main(Path(scratch))
