"""layerscope-cli links to no Qt, its build asks for none, and it prints what layerscope does."""
import subprocess
import sys
import tempfile

source, cli, desktop = sys.argv[1:]


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, check=False)


assert "libQt6Core" in run("ldd", desktop).stdout
libraries = run("ldd", cli).stdout
assert "libsqlite3" in libraries and "Qt" not in libraries and "libGL" not in libraries, libraries

with tempfile.TemporaryDirectory() as build:
    configure = ["cmake", "-S", source, "-B", build, "-G", "Ninja", "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON"]
    without = run(*configure, "-DLAYERSCOPE_WINDOW=OFF")
    assert without.returncode == 0, without.stderr
    commands = run("ninja", "-C", build, "-t", "commands", "layerscope-cli").stdout
    assert "app/cli/main.cpp" in commands and "qt6" not in commands.lower()
    assert run(*configure, "-DLAYERSCOPE_WINDOW=ON").returncode != 0

trace = source + "/tests/fixtures/pytorch"
for words in (["report", trace, "--table", "operators", "--format", "json"], ["diff", trace, trace], ["formats"],
              ["compare", trace, trace], ["sql", "SELECT count(*) FROM events", trace]):
    ours, theirs = run(cli, *words), run(desktop, *words)
    assert ours.returncode == 0 and ours.stdout and ours.stdout == theirs.stdout, words

for words in (["report", trace, "--format", "html"], ["diff", trace, trace, "-o", "chart.png"],
              ["compare", trace, trace, "-o", "page.html"], ["export", trace], [trace], []):
    refused = run(cli, *words)
    assert refused.returncode == 2 and "`layerscope`" in refused.stderr and not refused.stdout, words
assert "layerscope-cli digest" in run(cli, "--help").stdout
