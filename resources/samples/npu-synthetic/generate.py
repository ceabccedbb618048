"""Writes this synthetic sample: an invented detector on an invented two-core NPU. No figure in it was measured.

usage: python3 generate.py FOLDER
"""
import json
import struct
import sys
from pathlib import Path

NN, TP = 2, 3
# The layers that one fused uid holds, its engine, the side and channels of its output, and core 0's part of its work.
GROUPS: list[tuple[list[tuple[str, str]], int, int, int, float]] = [
    ([("stem", "convolution"), ("stem_bn", "batchnormalize"), ("stem_relu", "relu")], NN, 112, 16, 0.5),
    ([("pool", "pooling")], TP, 56, 16, 0.5),
    ([("conv1", "convolution"), ("conv1_bn", "batchnormalize"), ("conv1_relu", "relu")], NN, 56, 48, 0.5),
    ([("conv2", "convolution"), ("conv2_bn", "batchnormalize"), ("conv2_relu", "relu")], NN, 56, 64, 0.52),
    ([("conv3", "convolution"), ("conv3_relu", "relu")], NN, 28, 96, 0.9),
    ([("conv4", "convolution"), ("conv4_bn", "batchnormalize")], NN, 14, 128, 0.5),
    ([("head", "convolution")], NN, 14, 24, 0.6),
    ([("scores", "softmax")], TP, 14, 24, 0.5),
]


def record(node: int, core: int, cycles: float, read: float, written: float, macs: float) -> bytes:
    data = bytearray(struct.pack("<QQ", node, core).ljust(128, b"\0"))
    for offset, value in ((24, cycles), (40, read), (56, written), (88, macs)):
        struct.pack_into("<I", data, offset, int(value))
    return bytes(data)


def main(folder: Path) -> None:
    layers: dict[str, object] = {"image_0": {"op": "input", "inputs": []}}
    maps: list[object] = [{"uid": {"id": 0}, "fused_json_uids": [], "share_uids": [0]}]
    trace: list[object] = []
    records, shape = b"", [1, 224, 224, 3]
    for node, (members, engine, side, channels, part) in enumerate(GROUPS, 100):
        uids = list(range(len(layers), len(layers) + len(members)))
        macs, read = side * side * channels * shape[3] * 9, shape[1] * shape[2] * shape[3] + channels * shape[3] * 9
        for uid, (name, op) in zip(uids, members):
            layers[f"{name}_{uid}"] = {"op": op, "inputs": [f"@{list(layers)[-1]}:out0"]}
            maps.append({"uid": {"id": uid}, "fused_json_uids": uids[:1], "share_uids": uids,
                         "input_shapes": [shape], "output_shapes": [[1, side, side, channels]]})
            shape = [1, side, side, channels]
        trace.append({"uid": {"id": uids[0]}, "profile_node_ids": [{"node_id": node, "target": engine}]})
        for core, share in enumerate((part, 1 - part) if engine == NN else ()):
            records += record(node, core, share * (macs / 400 + read / 8), share * read, share * side * side * channels, share * macs)
    header = struct.pack("<4s4I", b"VNPD", 2, 0, 1, 2).ljust(256, b"\0")
    network = struct.pack("<64s5I", b"detector", 384, len(records), len(records) // 128, 128, 2).ljust(128, b"\0")
    (folder / "detector.npd").write_bytes(header + network + records)
    for name, content in (("detector.json", {"MetaData": {"Name": "detector (synthetic)"}, "Layers": layers}),
                          ("fused_trace.json", {"Fused_uids": [], "Maps": maps}), ("node_trace_db.json", trace)):
        (folder / name).write_text(json.dumps(content) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
