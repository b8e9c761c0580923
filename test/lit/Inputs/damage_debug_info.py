"""Copies an ELF file with a few random bytes in its debug sections."""

import random
import re
import subprocess
import sys
from pathlib import Path

source, destination, seed = sys.argv[1:]
headers = subprocess.check_output(["readelf", "-SW", source], text=True)
sections = [(int(offset, 16), int(size, 16)) for offset, size in
            re.findall(r"\.debug_\w+\s+PROGBITS\s+\w+ (\w+) (\w+)", headers)]
data = bytearray(Path(source).read_bytes())
generator = random.Random(seed)
for _ in range(generator.randint(1, 8)):
    offset, size = generator.choice(sections)
    data[offset + generator.randrange(size)] = generator.randrange(256)
Path(destination).write_bytes(data)
