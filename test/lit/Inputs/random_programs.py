"""Holds the exact edits of ompxray-report --fix against the host, on random programs.

Each case is a function with branches, loops, jumps, calls and #ifdefs, in which one array
lacks some copies. After its edits, a case must print what it prints without a device: for
inputs that the run has not seen, and with the #ifdefs going the other way.

Usage: random_programs.py FOLDER FIRST_SEED SEEDS OMPXRAY OMPXRAY_CC COMPILER...
"""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

CASES = 40
ARRAYS = ["a", "b"]
PARAMETERS = "unsigned *a, unsigned *b, int n, int mode"
INPUTS = range(0, 64, 3)


class Case:
    def __init__(self, number, rng):
        self.name, self.rng = f"case{number}", rng
        self.helpers, self.labels = [], 0
        self.victim = rng.choice(ARRAYS)
        # Which copies of the victim are left out, and how often.
        self.lacks = rng.choice([["from"], ["to"], ["from", "to"], ["in"], ["out"]])
        self.share = rng.choice([0.4, 1])
        self.has_conditions = rng.random() < 0.2
        self.has_pointers = rng.random() < 0.2

    def update(self, direction, array):
        if array == self.victim and direction in self.lacks and self.rng.random() < self.share:
            return []
        return [f"#pragma omp target update {direction}({array}[0:n])"]

    def condition(self):
        return f"mode & {1 << self.rng.randrange(6)}"

    def kernel(self):
        target, other = self.rng.sample(ARRAYS, 2)
        value = self.rng.choice([f"{target}[i] * 3 + 1", f"{other}[i] + i", f"i + {self.labels}",
                                 f"{target}[i] + {other}[n - 1 - i]"])
        return ["#pragma omp target", f"for (int i = 0; i < n; i++) {target}[i] = {value};"]

    def read(self):
        array = self.rng.choice(ARRAYS)
        use = self.rng.choice([[f"for (int i = 0; i < n; i++) Sum = Sum * 31 + {array}[i];"],
                               [f"add({array}, n);"],
                               [f"if ({array}[1] % 2)", "  Sum += 7;"]])
        return self.update("from", array) + use

    def write(self):
        array = self.rng.choice(ARRAYS)
        use = self.rng.choice([f"{array}[{self.rng.randrange(4)}] = mode + 5;",
                               f"for (int i = 0; i < n; i++) {array}[i] = i * mode;",
                               f"stir({array}, mode);"])
        return self.update("from", array) + [use] + self.update("to", array)

    def call(self, depth):
        body = self.block(depth, ["return;"])
        name = f"{self.name}_{len(self.helpers)}"
        self.helpers.append([f"static void {name}({PARAMETERS})", *body])
        if self.has_pointers:
            return ["{", f"void (*volatile step)({PARAMETERS}) = {name};", "step(a, b, n, mode);",
                    "}"]
        return [f"{name}(a, b, n, mode);"]

    def compound(self, depth, jumps):
        self.labels += 1
        label, counter = f"skip{self.labels}", f"t{self.labels}"
        in_loop = [*jumps, "break;", "continue;"]
        form = self.rng.randrange(7)
        if form == 0:
            return [f"if ({self.condition()})", *self.block(depth, jumps)]
        if form == 1:
            return [f"if ({self.condition()})", *self.block(depth, jumps), "else",
                    *self.block(depth, jumps)]
        if form == 2:
            return [f"for (int {counter} = 0; {counter} < mode % 4; {counter}++)",
                    *self.block(depth, in_loop)]
        if form == 3:
            return ["{", f"int {counter} = 0;", "do", *self.block(depth, in_loop),
                    f"while (++{counter} < 2);", "}"]
        if form == 4:
            return ["switch (mode % 3) {", "case 0:", *self.block(depth, [*jumps, "break;"]),
                    "case 1:", *self.block(depth, jumps), "break;", "default:;", "}"]
        if form == 5:
            return [*self.block(depth, [*jumps, f"goto {label};"]), f"{label}:;"]
        return self.call(depth)

    def statement(self, depth, jumps):
        kind = self.rng.random()
        if kind < 0.25 and depth:
            return self.compound(depth - 1, jumps)
        if kind < 0.35 and jumps:
            return [f"if ({self.condition()})", "  " + self.rng.choice(jumps)]
        step = self.rng.choice([self.kernel, self.kernel, self.read, self.write])()
        if self.has_conditions and self.rng.random() < 0.3:
            return [self.rng.choice(["#ifdef OTHER", "#ifndef OTHER"]), *step, "#endif"]
        return step

    def block(self, depth, jumps):
        steps = [self.statement(depth, jumps) for _ in range(self.rng.randint(1, 4))]
        return ["{", *(line for step in steps for line in step), "}"]

    def clauses(self, types):
        return " ".join(f"map({types[array == self.victim]}: {array}[0:n])" for array in ARRAYS)

    def text(self):
        body = [line for _ in range(2) for line in self.block(2, [])]
        sends, fetches = "in" not in self.lacks, "out" not in self.lacks
        if self.rng.random() < 0.5:
            own = "tofrom" if sends and fetches else "to" if sends else "from"
            body = ["#pragma omp target data " + self.clauses(["tofrom", own]), "{", *body, "}"]
        else:
            enter = self.clauses(["to", "to" if sends else "alloc"])
            leave = self.clauses(["from", "from" if fetches else "release"])
            body = ["#pragma omp target enter data " + enter, *body,
                    "#pragma omp target exit data " + leave]
        lines = [f"// {self.name}", *(line for helper in self.helpers for line in helper),
                 f"static void {self.name}(int n, int mode) {{",
                 *(f"unsigned *{array} = malloc(n * sizeof *{array});" for array in ARRAYS),
                 "for (int i = 0; i < n; i++) a[i] = i + 1, b[i] = 2 * i;", "Sum = 0;", *body,
                 "add(a, n);", "add(b, n);", f'printf("{self.name} %d %u\\n", mode, Sum);',
                 "free(a);", "free(b);", "}"]
        return "\n".join(lines) + "\n"


def program(seed):
    rng = random.Random(seed)
    return ("#include <stdio.h>\n#include <stdlib.h>\nstatic unsigned Sum;\n"
            "static void add(const unsigned *p, int n) { while (n--) Sum = Sum * 17 + p[n]; }\n"
            "static void stir(unsigned *p, int mode) { p[2] = mode ^ 9; }\n"
            + "".join(Case(number, rng).text() for number in range(CASES))
            + "// main\nint main(int count, char **words) {\nwhile (--count) {\n"
            "int mode = atoi(words[count]);\n"
            + "".join(f"case{number}(8 + mode % 5, mode);\n" for number in range(CASES)) + "}\n}\n")


def cases_in(text):
    return dict(re.findall(r"// (case\d+)\n(.*?)(?=// )", text, re.S))


def output(command, **variables):
    return subprocess.run([*map(str, command)], env={**os.environ, **variables}, check=True,
                          stdout=subprocess.PIPE, text=True).stdout.splitlines()


def check(seed, ompxray, rebuild, compiler):
    """Returns how many cases were edited, and what is wrong with them."""
    source = Path(f"seed{seed}.c")
    before = program(seed)
    source.write_text(before)
    output([rebuild, *compiler, source, "-o", "rebuilt"])
    output([ompxray, "--fail-on=never", "--log=run.log", "--json=run.json", "./rebuilt",
            random.Random(seed).choice([19, 38, 46, 59])])
    with open(f"seed{seed}.log", "w") as log:
        subprocess.run([f"{ompxray}-report", "--fix", "run.json"], check=True, stderr=log)
    edited = {name for name, text in cases_in(source.read_text()).items()
              if text != cases_in(before)[name]}
    wrong = set()
    for flags in [], ["-DOTHER"]:
        output([*compiler, *flags, source, "-o", "plain"])
        on_host = output(["./plain", *INPUTS], OMP_TARGET_OFFLOAD="disabled")
        assert len(on_host) == CASES * len(INPUTS)
        wrong |= {f"{source}: {line.split()[0]} {' '.join(flags)}"
                  for line in set(on_host) - set(output(["./plain", *INPUTS]))
                  if line.split()[0] in edited}
    return len(edited), sorted(wrong)


def main(folder, first, count, ompxray, rebuild, *compiler):
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    results = [check(seed, ompxray, rebuild, [*compiler, "-O0", "-w"])
               for seed in range(int(first), int(first) + int(count))]
    edited = sum(edited for edited, _ in results)
    wrong = [case for _, cases in results for case in cases]
    print(f"{edited} of {CASES * len(results)} cases were edited, and {len(wrong)} are wrong",
          *wrong, sep="\n")
    # A planner that edits nothing would pass too.
    return bool(wrong) or edited < CASES * len(results) // 10


sys.exit(main(*sys.argv[1:]))
