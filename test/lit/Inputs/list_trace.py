"""Prints a Chrome trace an event a line, and insists that its spans are balanced."""

import collections
import json
import sys

open_spans = collections.Counter()
for event in json.load(open(sys.argv[1], encoding="utf-8")):
    if event["ph"] in "BbEe":
        track = event["pid"], event["id2"]["local"] if "id2" in event else event["tid"]
        open_spans[track] += 1 if event["ph"] in "Bb" else -1
        assert open_spans[track] >= 0, event
    print(event["ph"], event.get("name", ""), *event.get("args", {}).values(), sep=" | ")
assert not +open_spans, open_spans
