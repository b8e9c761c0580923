"""Follows a tutorial as its reader would, in one shell, from the working folder.

Usage: follow_tutorial.py PAGE SOURCE

In a "console" block, each "$ " line is run, and must print the lines under it.
There, "..." stands for any lines, and an address for any address. A command
must succeed unless the next one is "echo $?". A "diff" block is applied to
SOURCE in the shell's current folder, and a "c" block must be a part of SOURCE.
"""

import re
import subprocess
import sys
from pathlib import Path

MARK = "end of command:"


class Shell:
    def __init__(self):
        self.process = subprocess.Popen(["bash"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, text=True, bufsize=1)
        self.folder = Path.cwd()

    def run(self, command):
        """Returns the output and the exit status, which also stays in $?."""
        self.process.stdin.write(f"{{ {command}\n}} </dev/null; last=$?\n"
                                 f'echo "{MARK} $last $PWD"; (exit $last)\n')
        output = ""
        for line in self.process.stdout:
            if end := re.fullmatch(rf"(.*){MARK} (\d+) (.*)\n", line):
                self.folder = Path(end[3])
                return output + end[1], int(end[2])
            output += line
        sys.exit(f"$ {command}\n{output}ended the shell")


def pattern_of(shown):
    return "".join(r"(?:.*\n)*" if line == "...\n"
                   else "0x[0-9a-f]+".join(map(re.escape, re.split("0x[0-9a-f]+", line)))
                   for line in shown.splitlines(keepends=True))


def run_commands(shell, block):
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block)
    for (command, shown), (following, _) in zip(steps, [*steps[1:], ("", "")]):
        output, status = shell.run(command)
        print(f"$ {command}\n{output}", end="")
        if not re.fullmatch(pattern_of(shown), output):
            sys.exit(f"the page shows other output for '{command}':\n{shown}")
        if status and following != "echo $?":
            sys.exit(f"the page does not show that '{command}' exits with {status}")


def text_with(part, source):
    text = source.read_text()
    if text.count(part) != 1:
        sys.exit(f"{source} does not have exactly one of:\n{part}")
    return text


def apply_diff(block, source):
    old, new = ("".join(line[1:] for line in block.splitlines(keepends=True) if line[0] != left_out)
                for left_out in "+-")
    source.write_text(text_with(old, source).replace(old, new))


def main():
    page, name = sys.argv[1:]
    shell = Shell()
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```",
                                      Path(page).read_text(encoding="utf-8")):
        if language == "console" and block.startswith("$ "):
            run_commands(shell, block)
        elif language == "diff":
            apply_diff(block, shell.folder / name)
        elif language == "c":
            text_with(block, shell.folder / name)
        else:
            sys.exit(f"this block cannot be checked:\n{block}")


main()
