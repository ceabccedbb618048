"""How much CPU a load takes, and how well it spreads over cores. All figures are medians of runs made in turns."""
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import traces

Command = list[str | Path]
TURNS = 11
GROUP_BY = "SELECT name, count(*), sum(duration_us) FROM events WHERE kind = '{}' GROUP BY name"


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: str


def usage_of(command: Command, core_count: int) -> Usage:
    cores = sorted(os.sched_getaffinity(0))[:core_count]
    start = time.perf_counter()
    with subprocess.Popen(["taskset", "-c", ",".join(map(str, cores)), *command], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, output)


def figures_for(path: Path, kind: str, programs: Path, baseline: Path | None) -> dict[str, str]:
    """`kind` is that of the events which the query groups."""
    report: Command = ["report", path, "--table", "operators"]
    jobs: dict[str, tuple[Command, int]] = {
        "one core": ([programs / "layerscope", *report], 1),
        "two cores": ([programs / "layerscope", *report], 2),
        "floor": ([programs / "layerscope_bench", "floor", path], 1),
        "shared": ([programs / "layerscope_bench", "shared", *report], 2),
        "query": ([programs / "layerscope", "sql", GROUP_BY.format(kind), path], 2)}
    if baseline:
        jobs["baseline"] = ([baseline, *report], 2)
    os.sync()
    turns = [{name: usage_of(*job) for name, job in jobs.items()} for _ in range(TURNS)]
    if turns[0]["query"].output.count("\n") < 5:
        sys.exit("the query found nothing, so its time would mean nothing")

    def median(job: str, field: str) -> float:
        return float(statistics.median(getattr(turn[job], field) for turn in turns))

    def ratio(job: str, other: str, field: str) -> float:
        return float(statistics.median(getattr(turn[job], field) / getattr(turn[other], field) for turn in turns))

    serial = statistics.median(1 - float(turn["shared"].output) / turn["shared"].cpu for turn in turns)
    figures = {
        "time on two cores": f"{median('two cores', 'seconds'):.2f} s",
        "CPU time": f"{median('two cores', 'cpu'):.2f} s",
        "the floor's CPU time": f"{median('floor', 'cpu'):.2f} s",
        "serial share of the CPU time": f"{serial:.0%}",
        "two cores against one": f"{ratio('one core', 'two cores', 'seconds'):.2f} times faster",
        "memory": f"{median('two cores', 'megabytes'):.0f} MB",
        "a group-by in SQL, over the load alone": f"{ratio('query', 'two cores', 'seconds'):.2f}"}
    if baseline:
        figures["CPU time over the baseline's"] = f"{ratio('two cores', 'baseline', 'cpu'):.2f}"
        figures["the baseline's memory"] = f"{median('baseline', 'megabytes'):.0f} MB"
    return figures


def show(folder: Path, programs: Path, baseline: Path | None) -> None:
    columns = {}
    for title, events, kind in (("synthetic", traces.gpu_step(), "kernel"), ("a real trace repeated", traces.real_pytorch(), "operator")):
        path = traces.write(folder / "trace.json", events, traces.as_kineto, traces.blocks_for(events, traces.as_kineto, 1000))
        columns[title] = figures_for(path, kind, programs, baseline)
    print(f"\n| `report --table operators` on 1 GB | {' | '.join(columns)} |\n| --- |{' --- |' * len(columns)}")
    for figure in next(iter(columns.values())):
        print(f"| {figure} | {' | '.join(column[figure] for column in columns.values())} |", flush=True)
