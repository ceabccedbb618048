"""Writes this synthetic sample: an invented FP16 engine, as trtexec would describe it. No figure in it was measured.

usage: python3 generate.py FOLDER
"""
import json
import sys
from pathlib import Path

FORMATS = {"FP32": "Row major linear FP32", "FP16": "Channel major FP16 format where channel % 8 == 0"}
MACS_PER_MS = 9e9
BYTES_PER_MS = 2e8
RUNS = 40

Tensor = tuple[str, int, int, str]  # Its name, channels, side and precision.
layers: list[dict[str, object]] = []
times: list[tuple[str, float]] = []


def add(name: str, kind: str, nodes: list[str], inputs: list[Tensor], output: Tensor, macs: int = 0,
        fields: dict[str, object] | None = None) -> Tensor:
    def describe(tensor: Tensor) -> dict[str, object]:
        return {"Name": tensor[0], "Location": "Device", "Dimensions": [1, tensor[1], tensor[2], tensor[2]],
                "Format/Datatype": FORMATS[tensor[3]]}

    layers.append({"Name": name, "LayerType": kind, "Inputs": [describe(tensor) for tensor in inputs],
                   "Outputs": [describe(output)], **(fields or {}),
                   "Metadata": "\x1e".join(f"[ONNX Layer: {node}]" for node in nodes)})
    moved = sum(channels * side**2 * (4 if precision == "FP32" else 2)
                for _, channels, side, precision in [*inputs, output])
    times.append((name, round(0.004 + macs / MACS_PER_MS + moved / BYTES_PER_MS, 5)))
    return output


def convolution(nodes: list[str], inputs: list[Tensor], channels: int, side: int, kernel: int = 3) -> Tensor:
    weights = inputs[0][1] * channels * kernel**2
    return add(" + ".join(nodes), "CaskConvolution", nodes, inputs, (nodes[-1] + "_output_0", channels, side, "FP16"),
               weights * side**2,
               {"ParameterType": "Convolution", "Kernel": [kernel, kernel], "OutMaps": channels, "Groups": 1,
                "Weights": {"Type": "Half", "Count": weights}, "Bias": {"Type": "Half", "Count": channels},
                "TacticName": "invented_xmma_fprop_f16_tensor16x8x16"})


def reformat(end: str, served: str, tensor: Tensor, output: Tensor) -> Tensor:
    return add(f"Reformatting CopyNode for {end} Tensor 0 to {served}", "Reformat", [], [tensor], output,
               fields={"ParameterType": "Reformat", "Origin": "REFORMAT"})


def build() -> None:
    stem = ["/stem/conv/Conv", "/stem/relu/Relu"]
    tensor = reformat("Input", " + ".join(stem), ("image", 3, 1024, "FP32"), ("image_fp16", 3, 1024, "FP16"))
    tensor = convolution(stem, [tensor], 32, 256, 7)
    for stage, (channels, side, blocks) in enumerate([(64, 128, 2), (128, 64, 3), (256, 32, 4)], 1):
        tensor = convolution([f"/stage{stage}/down/Conv"], [tensor], channels, side)
        for block in range(blocks):
            scope = f"/stage{stage}/stage{stage}.{block}"
            inner = convolution([f"{scope}/conv1/Conv", f"{scope}/relu1/Relu"], [tensor], channels, side)
            tensor = convolution([f"{scope}/conv2/Conv", f"{scope}/Add", f"{scope}/relu2/Relu"], [inner, tensor],
                                 channels, side)
    tensor = convolution(["/head/Conv"], [tensor], 96, 32, 1)
    reformat("Output", "/head/Conv", tensor, ("scores", 96, 32, "FP32"))


def write(folder: Path) -> None:
    total = sum(time for _, time in times)
    profile: list[dict[str, object]] = [{"count": RUNS}]
    profile += [{"name": name, "timeMs": round(time * RUNS, 4), "averageMs": time, "medianMs": time,
                 "percentage": round(100 * time / total, 3)} for name, time in times]
    (folder / "segmenter.graph.json").write_text(json.dumps({"Layers": layers, "Bindings": ["image", "scores"]}) + "\n")
    (folder / "segmenter.profile.json").write_text(json.dumps(profile) + "\n")


build()
write(Path(sys.argv[1]))
