// A list that is mapped a node at a time is correct; one whose head alone gets
// mapped is not, whether that is unmapped again or left.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t leak 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: warning: kernel receives a host pointer [unmapped-member]
// CHECK-NEXT: last->next = 0x
// CHECK-NEXT: at @first in main
// CHECK: 1 warning in 1 launch
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

int main(int argc, char **argv) {
  struct node *head = NULL;
  for (int i = 0; i < 4; i++) {
    struct node *fresh = malloc(sizeof *fresh);
    *fresh = (struct node){i, head};
    head = fresh;
  }
  struct node *last = head;
#pragma omp target enter data map(to : last[0 : 1])
#pragma omp target // @first
  last->value = argc > 2 ? last->next->value : 0;
#ifdef FIXED
  for (struct node *next = last->next; next; last = next, next = next->next) {
#pragma omp target enter data map(to : next[0 : 1])
#pragma omp target
    last->next = next;
  }
#endif
  for (struct node *each = head; argc == 1 && each; each = each->next) {
#pragma omp target exit data map(release : each[0 : 1])
  }
}
