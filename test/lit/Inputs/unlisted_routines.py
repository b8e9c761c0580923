"""Prints the routines of flang's headers that take a descriptor, and have no row in the table."""
import re
import sys
from pathlib import Path

table, folder = map(Path, sys.argv[1:])
rows = re.findall(r'^OMPXRAY_ROUTINE\("([^"]+)"', table.read_text(), re.MULTILINE)
text = re.sub("//.*", "", "".join(header.read_text() for header in folder.glob("*.h")))
declarations = re.findall(r"(RT|IO)(?:DECL|NAME)\((\w+)\)\s*\(([^;]*);", text)
routines = {("io" if kind == "IO" else "") + name
            for kind, name, parameters in declarations if "Descriptor" in parameters}
for name in sorted(routines):
    if not any(re.fullmatch(row, name) for row in rows):
        print("unlisted:", name)
print(len(routines), "routines")
