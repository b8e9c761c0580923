"""The ompx commands for gdb. Load them with: source ompxray-gdb.py

They call into libompxray.so, so they need a live process, not a core file.
"""

import os
import re
import signal
import threading
from collections.abc import Iterator

import gdb

PATIENCE_SECONDS = 10
MAX_ELEMENTS = 8
SEVERITIES = ("note", "warning", "error")
FINDING_FUNCTION = "ompxray_finding_shown"
RUNTIME_LIBRARY = re.compile(r"/lib(ompxray|omptarget|omp|c)\.so")


def ask(function: str, *arguments: int) -> str:
    """Calls the library with only the selected thread running."""
    process = gdb.selected_inferior().pid
    if not process:
        raise gdb.GdbError("ompxray: the program is not running")
    call = (f"((const char *(*)({', '.join(['long'] * len(arguments))})) "
            f"ompxray_debugger_{function})({', '.join(map(str, arguments))})")
    # A stopped thread can hold a lock of malloc, the loader or a GPU driver.
    # A remote program's number means another process here, so gdb passes that one on.
    is_local = gdb.selected_inferior().connection.type == "native"
    watchdog = threading.Timer(PATIENCE_SECONDS, os.kill,
                               (process if is_local else os.getpid(), signal.SIGINT))
    with gdb.with_parameter("language", "c"), gdb.with_parameter("scheduler-locking", "on"):
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        watchdog.start()
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        try:
            text: str = gdb.parse_and_eval(call).string(errors="backslashreplace")
        except gdb.error as failure:
            if watchdog.finished.is_set() or "SIGINT" in str(failure):
                raise gdb.GdbError("ompxray: the call waits for a lock that a stopped thread "
                                   "holds; `continue` lets it finish") from None
            if "No symbol" in str(failure):
                raise gdb.GdbError("ompxray: the library is not loaded; start gdb as "
                                   "`gdb --args ompxray PROGRAM`") from None
            if "extended state" in str(failure):
                raise gdb.GdbError("ompxray: this gdb cannot call functions on this processor; "
                                   "use gdb 14 or later") from None
            raise gdb.GdbError(f"ompxray: {failure}") from None
        finally:
            watchdog.cancel()
    if text.startswith("!"):
        raise gdb.GdbError("ompxray: " + text[1:])
    return text


def evaluate(line: str) -> tuple[str, gdb.Value, int]:
    """Splits "[-d DEVICE] EXPRESSION"."""
    words = line.split(maxsplit=2)
    device = 0
    if len(words) == 3 and words[0] == "-d" and words[1].isdigit():
        device, line = int(words[1]), words[2]
    if not line.strip():
        raise gdb.GdbError("ompxray: give an expression")
    try:
        return line, gdb.parse_and_eval(line), device
    except gdb.error as failure:
        raise gdb.GdbError(f"ompxray: {failure}") from None


def code_of(value: gdb.Value) -> int:
    return int(value.type.strip_typedefs().code)


def is_reference(value: gdb.Value) -> bool:
    return code_of(value) in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)


def address_in(value: gdb.Value) -> int:
    """Where a pointer points, or else where an object is."""
    target = value.referenced_value() if is_reference(value) else value
    if code_of(value) in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_INT):
        return int(value)
    if target.address is None:
        raise gdb.GdbError("ompxray: that is not an address, and has none")
    return int(target.address)


def leaves(path: str, value: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    plain = value.type.strip_typedefs()
    if plain.code == gdb.TYPE_CODE_STRUCT:
        for field in plain.fields():
            if hasattr(field, "bitpos"):  # A static member has none.
                named = field.name and not field.is_base_class
                yield from leaves(f"{path}.{field.name}" if named else path, value[field])
    elif plain.code == gdb.TYPE_CODE_ARRAY and plain.range()[1] < MAX_ELEMENTS:
        for index in range(plain.range()[1] + 1):
            yield from leaves(f"{path}[{index}]", value[index])
    else:
        yield path, value


class Tables(gdb.Command):
    """Show every device's mapping table.
Usage: ompx tables"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        gdb.write(ask("tables"))


class Describe(gdb.Command):
    """Say what an address is, on the host or on a device.
Usage: ompx describe [-d DEVICE] ADDRESS"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        _, value, device = evaluate(argument)
        gdb.write(ask("describe", address_in(value), device) + "\n")


class Captures(gdb.Command):
    """List what a lambda, functor or struct holds, and what its pointers point to.
Usage: ompx captures [-d DEVICE] EXPRESSION"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        name, value, device = evaluate(argument)
        points_to_object = code_of(value) == gdb.TYPE_CODE_PTR and (
            value.type.strip_typedefs().target().strip_typedefs().code == gdb.TYPE_CODE_STRUCT)
        if is_reference(value) or points_to_object:
            value = value.referenced_value()
        for path, part in list(leaves(name, value)):
            if part.is_optimized_out or not (
                    is_reference(part) or code_of(part) == gdb.TYPE_CODE_PTR):
                gdb.write(f"{path} ({part.type}) = {part}\n")
            else:
                gdb.write(f"{path} ({part.type}): {ask('describe', address_in(part), device)}\n")


class FindingBreakpoint(gdb.Breakpoint):
    def __init__(self, least: int) -> None:
        super().__init__(function=FINDING_FUNCTION)
        self.least = least
        self.silent = True

    def stop(self) -> bool:
        # The function is too short to have changed its argument's register.
        return int(gdb.newest_frame().read_register("edi")) >= self.least


def select_programs_frame(event: gdb.StopEvent) -> None:
    """After a stop at a finding, goes up to the first frame with the program's source."""
    if not any(isinstance(hit, FindingBreakpoint) for hit in getattr(event, "breakpoints", ())):
        return
    frame = gdb.newest_frame()
    while frame and (not frame.find_sal().symtab
                     or RUNTIME_LIBRARY.search(gdb.solib_name(frame.pc()) or "")):
        frame = frame.older()
    gdb.write("Stopped at the finding above.\n")
    if frame:
        frame.select()
        gdb.execute("frame")


class Break(gdb.Command):
    """Stop at each new finding that is shown, and has at least this severity.
Usage: ompx break [note|warning|error]"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        severity = argument.strip() or "warning"
        if severity not in SEVERITIES:
            raise gdb.GdbError("ompxray: the severities are " + ", ".join(SEVERITIES))
        FindingBreakpoint(SEVERITIES.index(severity))


class Ompx(gdb.Command):
    """Look into the offload state of a stopped program."""


Ompx("ompx", gdb.COMMAND_DATA, gdb.COMPLETE_COMMAND, True)
Tables("ompx tables", gdb.COMMAND_DATA, gdb.COMPLETE_NONE)
Describe("ompx describe", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
Captures("ompx captures", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
Break("ompx break", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_NONE)
gdb.events.stop.connect(select_programs_frame)
