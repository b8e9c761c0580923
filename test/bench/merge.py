"""Times ompxray-report on 10,000 ranks' reports, each with ten findings."""

import json
import resource
import sys
import tempfile
from pathlib import Path

from timing import milliseconds_of, output_of

launcher, program = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    sample = Path(folder, "sample")
    output_of([launcher, f"--json={sample}", program, "warnings", "2"])
    finding, summary = map(json.loads, sample.read_text().splitlines())
    files = [Path(folder, str(rank)) for rank in range(10_000)]
    for rank, file in enumerate(files):
        records = [*({**finding, "id": n + 1, "variable": f"p{n}"} for n in range(10)), summary]
        file.write_text("".join(json.dumps({**each, "rank": rank}) + "\n" for each in records))
    took = milliseconds_of([f"{launcher}-report", *map(str, files)])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(f"merging 10,000 reports: {took / 1000:.1f} s, and at most {peak / 1024:.0f} MiB")
