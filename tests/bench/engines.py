"""One synthetic network in the files of four runtimes, each with its model: a chain of fused Conv, BatchNorm and Relu."""
import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from growth import field, onnx_node

LAYERS = 20_000
TYPES = ("Conv", "BatchNormalization", "Relu")
SCHEMA = Path(__file__).resolve().parents[2] / "core/readers/litert/model.fbs"


def nodes_of(layer: int) -> list[str]:
    return [f"/stage{layer // 100}/block{layer % 100}/{kind}" for kind in TYPES]


def micros_of(layer: int) -> int:
    return 10 + layer * 7919 % 90


def write_onnx(folder: Path) -> None:
    names = [name for layer in range(LAYERS) for name in nodes_of(layer)]
    nodes = [onnx_node(name, TYPES[place % 3], [f"value{place}"], f"value{place + 1}") for place, name in enumerate(names)]
    (folder / "model.onnx").write_bytes(field(1, 8) + field(7, b"".join(nodes)))


def write_tensorrt(folder: Path) -> None:
    def tensors(layer: int) -> list[dict[str, object]]:
        return [{"Name": f"value{3 * layer}", "Location": "Device", "Dimensions": [1, 16, 32, 32], "Format/Datatype": "Row major linear FP16"}]

    layers = [{"Name": " + ".join(nodes_of(layer)), "LayerType": "CaskConvolution", "Inputs": tensors(layer), "Outputs": tensors(layer + 1),
               "ParameterType": "Convolution", "Kernel": [3, 3], "OutMaps": 16, "Groups": 1, "Weights": {"Type": "Half", "Count": 2304},
               "TacticName": "sm80_xmma_fprop_implicit_gemm", "Metadata": "\x1e".join(f"[ONNX Layer: {name}]" for name in nodes_of(layer))}
              for layer in range(LAYERS)]
    timings = [{"name": layer["Name"], "timeMs": micros_of(place) / 10, "averageMs": micros_of(place) / 1000} for place, layer in enumerate(layers)]
    (folder / "model.graph.json").write_text(json.dumps({"Layers": layers, "Bindings": ["value0"]}))
    (folder / "model.profile.json").write_text(json.dumps([{"count": 100}, *timings]))
    write_onnx(folder)


def write_openvino_graph(folder: Path) -> None:
    def port(number: int, extents: tuple[int, ...] = (1, 16, 32, 32)) -> str:
        return f'<port id="{number}" precision="FP32">' + "".join(f"<dim>{extent}</dim>" for extent in extents) + "</port>"

    layers, edges = [], []
    for layer in range(LAYERS):
        weights, names = LAYERS + layer, nodes_of(layer)
        layers.append(f'<layer id="{weights}" name="Constant_{layer}" type="Const"><data execOrder="0" execTimeMcs="not_executed"/>'
                      f"<output>{port(0, (16, 16, 3, 3))}</output></layer>")
        layers.append(f'<layer id="{layer}" name="Multiply_{layer}" type="Convolution"><data execOrder="{layer + 1}" '
                      f'execTimeMcs="{micros_of(layer)}" originalLayersNames="Multiply_{layer},{names[1]},{names[2]}" '
                      f'primitiveType="brgconv_avx512_f32" runtimePrecision="f32"/>'
                      f"<input>{port(0)}{port(1, (16, 16, 3, 3))}</input><output>{port(2)}</output></layer>")
        edges.append(f'<edge from-layer="{weights}" from-port="0" to-layer="{layer}" to-port="1"/>')
        if layer > 0:
            edges.append(f'<edge from-layer="{layer - 1}" from-port="2" to-layer="{layer}" to-port="0"/>')
    # Without an input, the whole chain would be constant.
    layers.append(f'<layer id="-1" name="input" type="Input"><data execOrder="0"/><output>{port(0)}</output></layer>')
    edges.append('<edge from-layer="-1" from-port="0" to-layer="0" to-port="0"/>')
    (folder / "exec_graph.xml").write_text("\n".join(['<net name="chain"><layers>', *layers, "</layers><edges>", *edges, "</edges></net>"]))
    write_onnx(folder)


def write_openvino_log(folder: Path) -> None:
    def row(name: str, status: str, kind: str, kernel: str, millis: float) -> str:
        return f"{name} {status:20} layerType: {kind:20} execType: {kernel:20} realTime (ms): {millis:<10.3f} cpuTime (ms): {millis:.3f}"

    lines = ["[ INFO ] Performance counts for 0-th infer request:"]
    for layer in range(LAYERS):
        first, _, last = nodes_of(layer)
        lines += [row(first, "EXECUTED", "Convolution", "brgconv_avx512_f32", micros_of(layer) / 1000), row(last, "NOT_RUN", "Relu", "undef", 0)]
    (folder / "benchmark.log").write_text("\n".join([*lines, f"Total time: {sum(map(micros_of, range(LAYERS)))} microseconds\n"]))
    write_onnx(folder)


def write_litert(folder: Path) -> None:
    tensors: list[dict[str, object]] = [{"shape": [1, 32, 32, 16], "name": "input"}]
    operators, rows = [], []
    for layer in range(LAYERS):
        name = ";".join(node[1:] for node in reversed(nodes_of(layer)))
        tensors += [{"shape": [16, 3, 3, 16], "name": f"weights{layer}"}, {"shape": [1, 32, 32, 16], "name": name}]
        operators.append({"inputs": [2 * layer, 2 * layer + 1], "outputs": [2 * layer + 2]})
        rows.append(f"\t{'CONV_2D':>40}\t    0.100\t{micros_of(layer) / 1000:9.3f}\t  0.005%\t 50.000%\t     0.000\t        1\t[{name}]:{layer}")
    description = folder / "model.json"
    description.write_text(json.dumps({"codes": [{"code": 3}], "graphs": [{"tensors": tensors, "inputs": [0], "operators": operators}]}))
    subprocess.run(["flatc", "--binary", "-o", folder, SCHEMA, description], check=True)
    description.unlink()
    (folder / "model.log").write_text("\n".join([
        "INFO: Operator-wise Profiling Info for Regular Benchmark Runs:", "=== Run Order ===",
        "\t[node type]\t[first]\t[avg ms]\t[%]\t[cdf%]\t[mem KB]\t[times called]\t[Name]", *rows,
        "Timings (microseconds): count=100 first=1 curr=1 min=1 max=1 avg=1 std=0\n"]))


def write_rknn(folder: Path) -> None:
    lines = ["ID OpType DataType Target InputShape OutputShape Cycles(DDR/NPU/Total) Time(us) MacUsage(%) WorkLoad(0/1/2) RW(KB) FullName"]
    lines += [f"{layer + 1:<5} ConvRelu   INT8   NPU   (1,16,32,32),(16,16,3,3),(16)   (1,16,32,32)   5848/2304/5848   {micros_of(layer):<12} "
              f"3.78/0.00/0.00   100.0%/0.0%/0.0%   34   Conv:{nodes_of(layer)[0]}" for layer in range(LAYERS)]
    lines.append(f"Total Operator Elapsed Per Frame Time(us): {sum(map(micros_of, range(LAYERS)))}")
    (folder / "run.log").write_text("".join(f"D RKNN: [09:15:02.010] {line}\n" for line in lines))
    write_onnx(folder)


WRITERS: dict[str, Callable[[Path], None]] = {"TensorRT": write_tensorrt, "OpenVINO's graph": write_openvino_graph,
                                              "OpenVINO's log": write_openvino_log, "LiteRT's log": write_litert, "RKNN's log": write_rknn}
