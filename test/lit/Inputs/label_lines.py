"""Copies stdin to stdout, with lines of the given source file named by label.

A source line that ends in "// @mapped" turns "path/file.c:12" into "@mapped",
and "line 12" into "line @mapped", so that checks survive edits above them.
Quoted source is left out.
"""

import re
import sys
from pathlib import Path

source = Path(sys.argv[1])
labels = {}
start = 1
for number, line in enumerate(source.read_text().splitlines(), 1):
    if found := re.search(r"(?://|!) (@[\w-]+)$", line):
        labels[str(start)] = found[1]
    if not line.endswith("\\"):
        start = number + 1

text = sys.stdin.buffer.read().decode(errors="backslashreplace")
text = re.sub(rf"[^\s\"=]*{re.escape(source.name)}:(\d+)",
              lambda found: labels.get(found[1], found[0]), text)
text = re.sub(r"(?<=line )(\d+)", lambda found: labels.get(found[1], found[0]), text)
sys.stdout.write(re.sub(r"(?m)^  [ \d]{5} \| .*\n", "", text))
