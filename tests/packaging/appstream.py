"""Validates the AppStream file. Newer validators want a homepage, and the project has none; any other complaint fails.

usage: appstream.py METAINFO_FILE
"""
import re
import subprocess
import sys

done = subprocess.run(["appstreamcli", "validate", "--no-net", "--no-color", sys.argv[1]], capture_output=True, text=True)
print(done.stdout, done.stderr)
complaints = re.findall(r"^\s*[EW]: .*", done.stdout, re.MULTILINE)
lacks_only_homepage = bool(complaints) and all("url-homepage-missing" in line for line in complaints)
sys.exit(0 if lacks_only_homepage else done.returncode)
