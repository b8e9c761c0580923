#!/usr/bin/env bash
# lit runs each test's script through this. A test that outlasts its time is ended
# with all that it started, and none can fill the disk or leave a core file.
ulimit -c 0 -f $((1 << 20))
exec timeout --kill-after=10 300 bash "$@"
