"""Checks that includes run one way: a file may include only from its own layer and those that it stands above.

The layers come from the build, where add_layer() writes a line for each: `core/table: core/model`.
"""
import re
from collections.abc import Mapping

INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)
FORMAT_FOLDER = re.compile(r"core/readers/(?!common/)(\w+)/")
PROJECT_FOLDERS = ("core/", "ui/", "app/", "tests/")


def reachable_layers(layer_list: str) -> dict[str, set[str]]:
    """For each layer, itself and all below it. The build has made sure that lower ones come first."""
    reachable: dict[str, set[str]] = {}
    for line in layer_list.splitlines():
        layer, _, lower = line.partition(":")
        reachable[layer] = {layer}.union(*(reachable[name] for name in lower.split()))
    return reachable


def layer_of(path: str, layers: Mapping[str, set[str]]) -> str | None:
    return next((layer for layer in layers if path.startswith(layer + "/")), None)


def fault_of(path: str, header: str, layers: Mapping[str, set[str]]) -> str | None:
    if ".." in header.split("/"):
        return "which is not named from the project's root"
    if path.startswith(("core/", "app/cli/")) and re.match(r"Q[A-Zt]", header):
        return f"but {'core' if path.startswith('core/') else 'layerscope-cli'} has no Qt"
    if not header.startswith(PROJECT_FOLDERS):
        return None
    own = layer_of(path, layers)
    if own and layer_of(header, layers) not in layers[own]:
        return f"which is in no layer below {own}"
    format_folder = FORMAT_FOLDER.match(header)
    if format_folder and not path.startswith(format_folder[0]):
        return f"which only the {format_folder[1]} reader may"
    return None


def faults_in(sources: Mapping[str, str], layer_list: str) -> list[str]:
    """`sources` has each file's text, by its path from the project's root."""
    layers = reachable_layers(layer_list)
    faults = []
    for path, text in sources.items():
        if not layer_of(path, layers):
            faults.append(f"{path}: lies in no layer")
        for header in INCLUDE.findall(text):
            if fault := fault_of(path, header, layers):
                faults.append(f"{path}: includes {header}, {fault}")
    return faults
