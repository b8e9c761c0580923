// Launches before main and after it are counted; a child reports only its own.
// REQUIRES: cpu
// RUN: %cxx %s -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// CHECK: ompxray: no errors or warnings in 2 launches
// CHECK: ompxray: no errors or warnings in 3 launches
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

static int launch() {
  int answer = 0;
#pragma omp target map(from : answer)
  answer = 1;
  return answer;
}

static struct Bracket {
  Bracket() { launch(); }
  ~Bracket() { launch(); }
} bracket;

int main() {
  const pid_t child = fork();
  if (child == 0)
    std::exit(launch() - 1);
  int status = 1;
  waitpid(child, &status, 0);
  return status + launch() - 1;
}
