"""Gives the device image in an executable the ELF header fields of CUDA 13."""

import struct
import sys
from pathlib import Path

program = Path(sys.argv[1])
data = bytearray(program.read_bytes())
image = data.index(b"\x7fELF", 1)
data[image + 8] = 8  # EI_ABIVERSION
struct.pack_into("<H", data, image + 18, 190)  # EM_CUDA
program.write_bytes(data)
