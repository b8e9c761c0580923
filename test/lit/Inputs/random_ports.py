"""Ports random programs by one run, and requires the host's answer for other inputs.

Usage: random_ports.py OMPXRAY FOLDER FIRST_SEED COUNT COMPILER...
"""

import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

ARRAYS = ["a", "b", "c", "box.d"]
KERNEL = "#pragma omp target teams distribute parallel for"
START = f"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct Box {{ int n, scale; unsigned *d; }};
static unsigned bits;
static int chance(void) {{ return (bits = bits * 5 + (bits >> 3)) >> 2 & 1; }}
static void mix(int n, unsigned *to, const unsigned *from) {{
{KERNEL}
  for (int i = 0; i < n; i++)
    to[i] = to[i] * 3 + from[i] + i;
}}
static void grow(struct Box *box) {{
{KERNEL}
  for (int i = 0; i < box->n; i++)
    box->d[i] += box->scale;
}}
static unsigned sum(int n, const unsigned *of) {{
  unsigned all = 0;
  for (int i = 0; i < n; i++)
    all = all * 7 + of[i];
  return all;
}}
static void halo(int n, unsigned *of) {{
  if (chance())
    of[0] = of[n - 1];
{KERNEL}
  for (int i = 0; i < n; i++)
    of[i] += 2;
}}
int main(int count, char **arguments) {{
  bits = count > 1 ? atoi(arguments[1]) : 0;
  int n = 100 + bits % 7;
  unsigned *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), *c = calloc(n, sizeof *c), *t;
  struct Box box = {{n, 1, calloc(n, sizeof(unsigned))}};
  mix(n, a, b);
"""


def simple(draw):
    x, y = draw.sample(ARRAYS, 2)
    p, q = draw.sample(ARRAYS[:3], 2)
    value = draw.randrange(1, 90)
    return draw.choice([
        f"mix(n, {x}, {y});", f"mix(n, {x}, {y});", "grow(&box);", f"halo(n, {x});",
        f"{KERNEL}\nfor (int i = 0; i < n; i++) {p}[i] = {q}[i] + {value};",
        f"{KERNEL}\nfor (int i = 0; i < n / 2; i++) {p}[i] = {value};",
        f"{x}[{value}] = {value};", f"{x}[n - 1] += {y}[1];", f"box.scale = {value};",
        f"for (int i = 0; i < n; i++) {x}[i] = i + {value};",
        f"for (int i = 0; i < n - {value}; i++) {x}[i] = {y}[i];",
        f"for (int i = 0; i < n; i++) if (i % 3) {x}[i] = {value};",
        f"for (int i = 0, at = {value}; i < 5; i++) {x}[at++] = i;",
        f"for (int k = 0; k < 3 && {p}[3] % 3; k++) {{ mix(n, a, c); t = a; a = b; b = t; }}",
        f"memset({x}, {value}, n * sizeof(unsigned));", f"memcpy({x}, {y}, 40);",
        f'printf("%u\\n", sum(n, {x}));', f'printf("%u\\n", {x}[{value}]);',
        "{ t = a; a = b; b = t; }"])


def statement(draw, depth, in_loop):
    def block(loops):
        parts = [statement(draw, depth + 1, loops) for _ in range(draw.randint(1, 4))]
        return parts[0] if len(parts) == 1 and parts[0][0] != "i" else "\n".join(["{", *parts, "}"])

    kind = draw.randrange(12 if depth < 3 else 7)
    if kind < 6:
        return simple(draw)
    if kind == 6:
        return f"if (chance()) {draw.choice(['break', 'continue']) if in_loop else 'return 0'};"
    if kind < 9:
        return f"for (int k = 0; k < 1 + chance() * 2; k++)\n{block(True)}"
    test = draw.choice(["chance()", "chance()", f"{draw.choice(ARRAYS)}[2] & 1"])
    other = f"\nelse\n{block(in_loop)}" if kind == 9 else ""
    return f"if ({test})\n{block(in_loop)}{other}"


def program(seed):
    draw = random.Random(seed)
    body = [statement(draw, 0, False) for _ in range(8)]
    body += [f'printf("%u\\n", sum(n, {name}));' for name in draw.sample(ARRAYS, 2)]
    return START + "\n".join(body) + "\n}\n"


def main():
    ompxray, folder, first, count, *compiler = sys.argv[1:]
    for seed in range(int(first), int(first) + int(count)):
        here = Path(folder, str(seed))
        here.mkdir(parents=True, exist_ok=True)
        (here / "app.c").write_text(program(seed))

        def run(*command, **variables):
            return subprocess.run(command, cwd=here, env=os.environ | variables, text=True,
                                  capture_output=True)

        port = run(ompxray + "-fix", "--port", "--run=./app",
                   "--build=" + shlex.join([*compiler, "app.c", "-o", "app"]))
        if port.returncode or "not kept" in port.stderr or "fixed:" in port.stderr:
            sys.exit(f"seed {seed} is not ported whole:\n{port.stderr}")
        for bits in map(str, range(1, 4000, 333)):
            ported = run(ompxray, "--fail-on=warning", "./app", bits)
            on_host = run("./app", bits, OMP_TARGET_OFFLOAD="disabled")
            if ported.returncode or ported.stdout != on_host.stdout:
                sys.exit(f"seed {seed} is wrong for {bits}:\n{ported.stderr}")
    print(count, "programs are right")


main()
