// Quotes, control characters and bytes that are not UTF-8, in a path and in a
// name, stay text in every output.
// REQUIRES: cpu
// RUN: rm -rf %t.d && mkdir %t.d && cp %s %t.d/$'a "b"\e[2J\xff.c'
// RUN: %cc %t.d/*.c %link-ompxray -o %t
// RUN: %ompxray --json=%t.json --trace=%t.trace --log=%t.log %t
// RUN: %report --sarif=%t.sarif --write-suppressions=%t.supp %t.json > %t.merged
// RUN: FileCheck %s < %t.log
// CHECK: *x "y"\x1b\xfe\nz = 0x
// CHECK-NEXT: /a "b"\x1b[2J\xff.c:
// RUN: for file in %t.{json,trace,log,sarif,supp,merged}; do \
// RUN:   python3 -c 'import sys; assert "\x1b" not in open(sys.argv[1], encoding="utf-8").read()' $file || exit 1; done
// RUN: %json %t.json && python3 -m json.tool %t.trace && python3 -m json.tool %t.sarif | grep -F /a%%20%%22b%%22%%1B%%5B2J
// RUN: %ompxray --suppressions=%t.supp %t 2>&1 | grep -F 'no errors or warnings in 1 launch (1 suppressed)'
#include <ompxray.h>

int main(void) {
  int ran = 0;
#pragma omp target map(from : ran)
  ran = 1;
  ompx_validate_pointer(&ran, 0, "*x \"y\"\033\376\nz");
  return !ran;
}
