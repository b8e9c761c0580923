"""Random programs of maps, updates and accesses, and a model of which reads are wrong.

Usage: random_accesses.py write SEED bytes|words|large     prints a C program
       random_accesses.py check SEED bytes|words|large REPORT

With "words", kernels access nothing smaller than a word; the host always can.
With "large", each 8 bytes of the model stand for thousands of such rows. A write goes to
all of them, and a read to one.
Each function has an array of its own, and ends at its first wrong read.
"""

import json
import random
import sys

FUNCTIONS, STEPS = 100, 30
# What a byte holds, besides a number. The host's unset bytes lose that state in a copy.
UNSET, UNKNOWN = "unset", "unknown"


class Model:
    """One array: its two copies, and for each byte the side that has the newer value."""

    def __init__(self, size):
        self.host = [0] * size
        self.device = [None] * size
        self.newer = [None] * size
        self.section = range(0)
        # A kernel's value was dropped or overwritten here, which other rules judge.
        self.discarded = set()

    def discard(self, part):
        self.discarded |= {byte for byte in part if self.newer[byte] == "device"}

    def enter(self, section):
        self.section = section
        self.discard(section)
        for byte in section:
            self.device[byte], self.newer[byte] = UNSET, None
            self.host[byte] = UNKNOWN if self.host[byte] == UNSET else self.host[byte]

    def copy_in(self, part):
        self.discard(part)
        for byte in part:
            self.host[byte] = UNKNOWN if self.host[byte] == UNSET else self.host[byte]
            self.device[byte], self.newer[byte] = self.host[byte], None

    def copy_out(self, part):
        for byte in part:
            self.host[byte], self.newer[byte] = self.device[byte], None

    def write(self, side, part, value):
        self.discarded -= set(part)
        for byte, new in zip(part, value.to_bytes(len(part), "little")):
            getattr(self, side)[byte], self.newer[byte] = new, side

    def is_behind(self, side, part):
        return any(self.newer[byte] not in (None, side) and self.host[byte] != self.device[byte]
                   for byte in part)

    def verdict(self, side, part):
        """A finding's kind, "" for a sound read, or None where ompxray promises nothing."""
        if side == "device" and not set(part) <= set(self.section):
            return "out-of-section"
        values = [getattr(self, side)[byte] for byte in part]
        if set(values) == {UNSET}:
            return "uninitialized-read"
        unsure = {UNSET, UNKNOWN}
        if self.discarded & set(part):
            return None
        if unsure & set(values) or any(self.newer[byte] and unsure & {self.host[byte]}
                                       for byte in part):
            return None
        return f"stale-{side}-read" if self.is_behind(side, part) else ""


def steps(rng, kernel_widths, rows):
    """Yields each statement of a function, with the kind of finding that it must get."""
    size = rng.choice([8, 16, 24, 72, 136])
    grain = min(kernel_widths) if rows == 1 else 8
    model = Model(size)
    qualifier = "volatile " if rows == 1 else ""
    ends_wrongly = rng.random() < 0.6

    def part_of(whole):
        first, last = sorted(rng.sample(range(whole.start, whole.stop + 1, grain), 2))
        return range(first, last)

    def clause(part):
        return f"a[{part.start * rows}:{len(part) * rows}]"

    yield f"char *a = calloc({size}, {rows});", ""
    for step in range(STEPS):
        action = rng.choices(["to", "from", "exit", "write", "read"], [1, 1, 1, 6, 8])[0]
        side = rng.choice(["host", "device"]) if model.section else "host"
        width = rng.choice(kernel_widths if side == "device" else [1, 2, 4, 8])
        index = rng.randrange(min(size, 16) // width) + rng.choice([0, max(size - 16, 0) // width])
        part = range(index * width, (index + 1) * width)
        bits = 8 * width
        first = (part.start // 8 * 8 * rows + part.start % 8) // width

        if not model.section and rng.random() < 0.5:
            model.enter(rng.choice([range(size), range(size), range(size - 8, size)]))
            kind = rng.choice(["to", "to", "alloc"])
            if kind == "to":
                model.copy_in(model.section)
            yield f"#pragma omp target enter data map({kind}: {clause(model.section)})", ""
        elif action == "write" and (side == "host" or set(part) <= set(model.section)):
            value = rng.choice([0, 0, 1, 1 << bits - 8, (1 << bits) // 255])
            model.write(side, part, value)
            yield (f"set{bits}(a, {first}, {value}u);" if side == "device"
                   else f"ROWS((({qualifier}uint{bits}_t *)a), {first}) = {value}u;"), ""
        elif action == "read":
            kind = model.verdict(side, part)
            if kind is None or (kind and not (ends_wrongly and step > STEPS // 3)):
                continue
            index = first + (rng.randrange(rows) if rows > 1 else 0) * 8 // width
            yield (f"sink = get{bits}(a, {index});" if side == "device"
                   else f"sink = 3 + ((volatile uint{bits}_t *)a)[{index}];"), kind
            if kind:
                break
        elif model.section and action in ("to", "from"):
            part = part_of(model.section)
            (model.copy_in if action == "to" else model.copy_out)(part)
            yield f"#pragma omp target update {action}({clause(part)})", ""
        elif model.section and action == "exit":
            # A copy back over the host's newer value is judged by other rules.
            copies = rng.random() < 0.5 and not model.is_behind("device", model.section)
            if copies:
                model.copy_out(model.section)
            kind = "from" if copies else "release"
            yield f"#pragma omp target exit data map({kind}: {clause(model.section)})", ""
            model.section = range(0)
    if model.section:
        yield f"#pragma omp target exit data map(release: {clause(model.section)})", ""
    yield "free(a);", ""


def program(seed, kernel_widths, rows):
    rng = random.Random(seed)
    lines = [("#include <stdint.h>", ""), ("#include <stdlib.h>", ""),
             (f"#define ROWS(p, i) for (int r = 0; r < {rows}; r++) p[i + r * 8 / sizeof *p]", ""),
             ("static volatile uint64_t sink;", "")]
    for bits in (8 * width for width in kernel_widths):
        element = f"uint{bits}_t"
        lines += [(text, "") for text in f"""
            __attribute__((noinline)) void set{bits}(void *a, int i, {element} value) {{
              {element} *p = a;
            #pragma omp target
              ROWS(p, i) = value;
            }}
            __attribute__((noinline)) uint64_t get{bits}(void *a, int i) {{
              {element} *p = a;
              uint64_t result;
            #pragma omp target map(from: result)
              result = 3 + p[i];
              return result;
            }}""".splitlines()]
    for number in range(FUNCTIONS):
        lines += [(f"__attribute__((noinline)) void case{number}(void) {{", ""),
                  *steps(rng, kernel_widths, rows), ("}", "")]
    calls = " ".join(f"case{number}();" for number in range(FUNCTIONS))
    return lines + [(f"int main(void) {{ {calls} }}", "")]


def main():
    lines = program(int(sys.argv[2]), [4, 8] if sys.argv[3] == "words" else [1, 2, 4, 8],
                    9001 if sys.argv[3] == "large" else 1)
    if sys.argv[1] == "write":
        print(*(text for text, _ in lines), sep="\n")
        return 0
    expected = {(number, kind) for number, (_, kind) in enumerate(lines, 1) if kind}
    found = set()
    for record in map(json.loads, open(sys.argv[4], encoding="utf-8")):
        if "kind" in record:
            places = [record["location"], record["caller"]]
            own = next(place for place in places if place["function"].startswith("case"))
            found.add((own["line"], record["kind"]))
    for label, wrong in ("missed", expected - found), ("false", found - expected):
        for number, kind in sorted(wrong):
            print(f"{label}: {kind} at line {number}: {lines[number - 1][0]}")
    print(f"{len(expected)} wrong reads of {len({kind for _, kind in expected})} kinds")
    return int(expected != found)


sys.exit(main())
