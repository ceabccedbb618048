"""Writes this synthetic sample: an invented hand-tracking graph's log. No figure in it was measured.

usage: python3 generate.py FOLDER
"""
import sys
from pathlib import Path

# Each calculator's subgraph, class and microseconds a frame. Each feeds the next.
CHAIN: list[tuple[str, str, int]] = [
    ("", "VideoDecoderCalculator", 2100),
    ("palmdetection", "ImageToTensorCalculator", 1400),
    ("palmdetection", "InferenceCalculator", 27000),
    ("palmdetection", "TensorsToDetectionsCalculator", 600),
    ("handlandmark", "ImageToTensorCalculator", 900),
    ("handlandmark", "InferenceCalculator", 11000),
    ("handlandmark", "TensorsToLandmarksCalculator", 300),
    ("", "AnnotationOverlayCalculator", 3200),
    ("", "VideoEncoderCalculator", 4100),
]
FRAMES = 24
PERIOD = 33333


def name_of(subgraph: str, calculator: str) -> str:
    return f"{subgraph}__{calculator}" if subgraph else calculator


def log() -> list[str]:
    names = [name_of(subgraph, calculator) for subgraph, calculator, _ in CHAIN]
    streams = [""] + [f"packets_{node}" for node in range(len(CHAIN) - 1)]
    lines = ["graph_trace {", "  base_time: 1000000"]
    lines += [f'  calculator_name: "{name}"' for name in names] + [f'  stream_name: "{name}"' for name in streams]
    totals = [0] * len(CHAIN)
    for frame in range(FRAMES):
        now = frame * PERIOD
        for node, (_, _, usual) in enumerate(CHAIN):
            length = usual + usual * ((frame * 7 + node * 3) % 11 - 5) // 100
            totals[node] += length
            call = f"node_id: {node} input_timestamp: {frame} event_type: PROCESS thread_id: {frame % 2}"
            # As in a real log, a source has no start and a sink no end.
            if node > 0:
                call += f" start_time: {now} input_trace {{ stream_id: {node} packet_timestamp: {frame} }}"
            now += length
            if node + 1 < len(CHAIN):
                call += f" finish_time: {now} output_trace {{ stream_id: {node + 1} packet_timestamp: {frame} }}"
            lines.append(f"  calculator_trace {{ {call} }}")
            now += 40
    lines.append("}")
    lines += [f'calculator_profiles {{ name: "{name}" process_runtime {{ total: {total} count: {FRAMES} }} }}'
              for name, total in zip(names, totals)]
    lines.append("config {")
    for node, (_, calculator, _) in enumerate(CHAIN):
        ports = f' input_stream: "{streams[node]}"' if node > 0 else ""
        ports += f' output_stream: "{streams[node + 1]}"' if node + 1 < len(CHAIN) else ""
        lines.append(f'  node {{ name: "{names[node]}" calculator: "{calculator}"{ports} }}')
    return lines + ["}"]


(Path(sys.argv[1]) / "hands.pbtxt").write_text("\n".join(log()) + "\n")
