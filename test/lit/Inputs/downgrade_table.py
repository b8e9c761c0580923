"""Prints the manual's table of downgrade rules. Usage: downgrade_table.py Downgrades.def"""

import re
import sys
from pathlib import Path

ROW = r'^OMPXRAY_DOWNGRADE\(\w+, "(.*?)", \w+, (\w+), (\w+),((?:\s*"[^"]*")+),'

print("| Rule | When it applies | Becomes a | It is |\n|---|---|---|---|")
for name, level, certainty, when in re.findall(ROW, Path(sys.argv[1]).read_text(), re.M):
    text = "".join(re.findall('"([^"]*)"', when))
    basis = "certain" if certainty == "Certain" else "a guess"
    print(f"| `{name}` | {text} | {level.lower()} | {basis} |")
