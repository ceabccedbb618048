"""Configures the project as on a cluster, where there is no Qt, and checks which package it would make.

usage: cli_alone.py CMAKE SOURCE_FOLDER
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as build:
    subprocess.run([sys.argv[1], "-S", sys.argv[2], "-B", build, "--preset", "cli", "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON"], check=True)
    settings = dict(re.findall(r'^set\((\w+) "(.*)"\)$', Path(build, "CPackConfig.cmake").read_text(), re.MULTILINE))

assert settings.get("CPACK_COMPONENTS_ALL") == "cli", "the package would take the name of the window's, and replace it"
assert settings["CPACK_DEBIAN_CLI_PACKAGE_NAME"] == "layerscope-cli"
