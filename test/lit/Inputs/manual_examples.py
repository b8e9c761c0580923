"""Prints the code blocks of a page of the manual.

With "diff" it makes them one program, whose arguments are a finding kind and
"bug" or "fix". With another language it prints those blocks as they are.
"""

import re
import sys

page = open(sys.argv[1], encoding="utf-8").read()
language = re.escape(sys.argv[2])
if language != "diff":
    print(*re.findall(rf"(?ms)^```{language}\n(.*?)^```", page))
    sys.exit()

print("#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <omp.h>")
print('#include "forall.h"\nint main(int, char **argv) {\nint n = 1 << 14;')
print("auto *a = (double *)calloc(n, 8), *b = (double *)calloc(n, 8);\n#pragma omp target\n{}")
for kind, block in re.findall(r"(?ms)^### `([^`]+)`.*?^```diff\n(.*?)^```", page):
    for version, left_out in ("bug", "+"), ("fix", "-"):
        print(f'if (!strcmp(argv[1], "{kind}") && !strcmp(argv[2], "{version}")) {{')
        print(*(line[1:] for line in block.splitlines() if line[0] != left_out), "}", sep="\n")
print("}")
