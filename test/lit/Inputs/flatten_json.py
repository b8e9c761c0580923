"""Parses JSON Lines strictly, and prints each record as key=value words."""

import json
import sys


def flat(value):
    if isinstance(value, list):
        return "[" + ", ".join(map(flat, value)) + "]"
    if isinstance(value, dict) and {"file", "line", "function"} <= value.keys():
        role = value["role"] + " " if "role" in value else ""
        return f"{role}{value['file']}:{value['line']} in {value['function']}"
    if isinstance(value, dict):
        return " ".join(f"{key}={flat(item)}" for key, item in value.items())
    return json.dumps(value).strip('"')


for line in open(sys.argv[1], encoding="utf-8") if sys.argv[1:] else sys.stdin:
    print(flat(json.loads(line)))
