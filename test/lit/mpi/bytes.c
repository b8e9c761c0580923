// Each call reads and writes exactly the elements that the standard says. For
// every element in turn, a kernel has the newer value. A correct run fetches it
// only if the call sends it, and sends it to the device only if the call has
// changed it. A faulty run omits each of those copies, and counts them.
// REQUIRES: llvm19
// DEFINE: %{fixed} = %t %t.file 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
// DEFINE: %{faulty} = %ompxray --json=%t.json %t %t.file bug 2>/dev/null > %t.out
// DEFINE: %{found} = grep -oE '"type":"finding"|"count":[0-9]+' %t.json | awk -F: '{ n += /count/ ? $2 - 1 : 1 } END { print n }'
// DEFINE: %{counted} = awk '{ n += $1 } END { print n }' %t.out | cat - <(%{found}) | FileCheck %s
// RUN: %rebuild %cc %s %with-open-mpi -o %t
// RUN: %run-open-mpi %{fixed}
// RUN: %run-open-mpi %{faulty} && %{counted}
// RUN: %rebuild %cc %s -O2 %with-mpich -o %t
// RUN: %run-mpich %{fixed}
// RUN: %run-mpich %{faulty} && %{counted}
// FIXED-COUNT-3: ompxray: rank {{[0-2]}}: no errors or warnings in {{[1-9][0-9]*}} launches{{$}}
// CHECK: {{^}}[[OMITTED:[1-9][0-9][0-9]+]]{{$}}
// CHECK-NEXT: {{^}}[[OMITTED]]{{$}}
#if __has_include(<mpi.h>)
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define SELF MPI_COMM_SELF
#define REAL MPI_DOUBLE
#define IGNORE MPI_STATUS_IGNORE
#define IGNORE_ALL MPI_STATUSES_IGNORE

enum { N = 6 };
enum Omission { Nothing, Fetch, Push };

/// Only u[0:N] is mapped, which leaves an element before it and one after it.
static double *u, other[2 * N];
static int rank, isFaulty, omitted, serial, way;
static MPI_Comm line, ring, across;
static MPI_File file;
static const int counts[] = {1, 2, 1}, starts[] = {0, 1, 5}, ones[] = {1, 1, 1},
                 evens[] = {0, 2, 4};

static void tryElement(void (*call)(void), int at, int isSent,
                       enum Omission omission) {
  // With new memory, no finding is taken to have the cause of another.
  u = (double *)calloc(N + 2, sizeof *u) + 1;
  double *cells = u, value = ++serial * 4 + rank, seen = 0;
  for (int i = 0; i < N; i++)
    cells[i] = -1 - i - N * rank;
  for (int i = 0; i < 2 * N; i++)
    other[i] = 0.25 + i;
#pragma omp target data map(to : cells[0 : N])
  {
#pragma omp target
    cells[at] = value;
#pragma omp target update from(cells[at : 1]) if (isSent && omission != Fetch)
    const double before =
        isSent && omission != Fetch ? value : -1 - at - N * rank;
    call();
    // This load of a pointer is no read of the data, as far as ompxray goes.
    union {
      void *bits;
      double value;
    } after = {*(void *volatile *)&cells[at]};
    const int isChanged = after.value != before;
    omitted += omission == Fetch ? isSent : omission == Push && isChanged;
#pragma omp target update to(cells[at : 1]) if (isChanged &&                   \
                                                    omission == Nothing)
    if (omission != Fetch)
#pragma omp target map(from : seen)
      seen = cells[at] + 1;
  }
}

/// For each rank, sent has N signs and a blank. An 's' marks what it sends.
static void check(void (*call)(void), const char *sent) {
  for (int at = 0; at < N; at++) {
    const int isSent = sent[rank * (N + 1) + at] == 's';
    tryElement(call, at, isSent, isFaulty ? Fetch : Nothing);
    if (isFaulty)
      tryElement(call, at, isSent, Push);
  }
}

static void halo(void) {
  int left, right;
  MPI_Cart_shift(line, 0, 1, &left, &right);
  MPI_Sendrecv(u + 4, 1, REAL, right, 0, u, 1, REAL, left, 0, line, IGNORE);
}
static void replace(void) {
  MPI_Sendrecv_replace(u + 1, 2, REAL, rank ? MPI_PROC_NULL : 1, 0,
                       rank == 1 ? 0 : MPI_PROC_NULL, 0, WORLD, IGNORE);
}
static void neighbours(void) {
  MPI_Neighbor_alltoall(u + 1, 1, REAL, u + 4, 1, REAL, line);
}
static void graph(void) {
  MPI_Neighbor_allgather(u, 2, REAL, u + 3, 2, REAL, ring);
}
static void neighboursByType(void) {
  const MPI_Aint out[] = {8, 32}, in[] = {0, 40};
  const MPI_Datatype types[] = {REAL, REAL};
  MPI_Neighbor_alltoallw(u, ones, out, types, u, ones, in, types, line);
}

static void gather(void) {
  MPI_Gather(rank == 1 ? MPI_IN_PLACE : u, 2, REAL, u, 2,
             rank == 1 ? REAL : MPI_DATATYPE_NULL, 1, WORLD);
}
static void gatherv(void) {
  MPI_Gatherv(rank ? other : MPI_IN_PLACE, counts[rank], REAL, u,
              rank ? NULL : counts, rank ? NULL : starts, REAL, 0, WORLD);
}
static void scatter(void) {
  MPI_Scatter(u, 2, REAL, rank == 1 ? MPI_IN_PLACE : u, 2, REAL, 1, WORLD);
}
static void scatterv(void) {
  MPI_Scatterv(u, counts, starts, REAL, rank ? u : MPI_IN_PLACE, counts[rank],
               REAL, 0, WORLD);
}
static void allgather(void) {
  MPI_Allgather(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, u, 2, REAL, WORLD);
}
static void allgatherv(void) {
  MPI_Request request;
  MPI_Iallgatherv(MPI_IN_PLACE, 0, REAL, u, counts, starts, REAL, WORLD,
                  &request);
  MPI_Wait(&request, IGNORE);
}
static void alltoall(void) {
  MPI_Alltoall(MPI_IN_PLACE, 0, REAL, u, 1, REAL, WORLD);
}
static void alltoallv(void) {
  MPI_Alltoallv(MPI_IN_PLACE, ones, ones, REAL, u, ones, evens, REAL, WORLD);
}
static void alltoallw(void) {
  const int out[] = {0, 16, 32};
  const MPI_Datatype types[] = {REAL, REAL, REAL};
  MPI_Alltoallw(u, ones, out, types, u + 1, ones, out, types, WORLD);
}
static void reduce(void) {
  MPI_Reduce(rank ? u + 3 : MPI_IN_PLACE, u, 2, REAL, MPI_SUM, 0, WORLD);
}
static void exscan(void) { MPI_Exscan(other, u, 2, REAL, MPI_SUM, WORLD); }
static void reduceScatter(void) {
  MPI_Reduce_scatter(u, u + 4, counts, REAL, MPI_SUM, WORLD);
}
static void reduceScatterBlock(void) {
  MPI_Reduce_scatter_block(MPI_IN_PLACE, u, 1, REAL, MPI_SUM, WORLD);
}
/// Rank 2 is alone in its group.
static void betweenGroups(void) {
  const int roots[] = {MPI_PROC_NULL, MPI_ROOT, 1};
  MPI_Gather(u + 3, 2, REAL, u, 2, REAL, roots[rank], across);
}

static void sendTwo(int tag) { MPI_Send(other, 2, REAL, 0, tag, SELF); }
static void shortReceive(void) {
  MPI_Sendrecv(other, 2, REAL, (rank + 1) % 3, 0, u + 1, 5, REAL,
               MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
}
static void matched(void) {
  MPI_Request requests[3];
  MPI_Message message;
  MPI_Isend(other, 1, REAL, 0, 0, SELF, &requests[0]);
  MPI_Isend(other, 1, REAL, 0, 1, SELF, &requests[1]);
  MPI_Mprobe(0, 0, SELF, &message, IGNORE);
  MPI_Mrecv(u, 3, REAL, &message, IGNORE);
  MPI_Mprobe(0, 1, SELF, &message, IGNORE);
  MPI_Imrecv(u + 3, 3, REAL, &message, &requests[2]);
  MPI_Waitall(3, requests, IGNORE_ALL);
}
static void cancelled(void) {
  MPI_Request request;
  MPI_Irecv(u, N, REAL, 0, 0, SELF, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, IGNORE);
}
/// Only the second request completes.
static void persistent(void) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Recv_init(u, 3, REAL, 0, 0, SELF, &requests[0]);
  MPI_Recv_init(u + 3, 3, REAL, 0, 1, SELF, &requests[1]);
  int done = 0, which[2];
  MPI_Startall(2, requests);
  MPI_Testall(2, requests, &done, IGNORE_ALL);
  sendTwo(1);
  switch (way) {
  case 0:
    MPI_Waitany(2, requests, which, IGNORE);
    break;
  case 1:
    MPI_Waitsome(2, requests, &done, which, statuses);
    break;
  case 2:
    while (!done)
      MPI_Testsome(2, requests, &done, which, IGNORE_ALL);
    break;
  case 3:
    while (!done)
      MPI_Testany(2, requests, which, &done, statuses);
    break;
  default:
    while (!done)
      MPI_Test(&requests[1], &done, IGNORE);
  }
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], IGNORE);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}
static void polled(void) {
  MPI_Request request;
  MPI_Irecv(u, N, REAL, 0, 0, SELF, &request);
  sendTwo(0);
  for (int done = 0; !done;)
    MPI_Request_get_status(request, &done, IGNORE);
  MPI_Request_free(&request);
}
/// The file has two elements.
static void shortRead(void) {
  MPI_Request request;
  MPI_File_read_at(file, 0, u, 3, REAL, IGNORE);
  MPI_File_iread_at(file, 8, u + 4, 1, REAL, &request);
  MPI_Wait(&request, IGNORE);
}

static void fromOutside(void) {
  MPI_Sendrecv(u - 1, 3, REAL, 0, 0, other, 3, REAL, 0, 0, SELF, IGNORE);
}
static void pack(void) {
  int position = 8;
  MPI_Pack(other, 2, REAL, u, N * 8, &position, SELF);
  position = 32;
  MPI_Unpack(u, N * 8, &position, other, 1, REAL, SELF);
}
static void sendAndFree(void *base, MPI_Datatype type) {
  MPI_Type_commit(&type);
  MPI_Sendrecv(base, 1, type, 0, 0, other, N, REAL, 0, 0, SELF, IGNORE);
  MPI_Type_free(&type);
}
static void bottom(void) {
  double local = 0;
  MPI_Aint places[2];
  MPI_Get_address(&local, &places[0]);
  MPI_Get_address(u + 2, &places[1]);
  MPI_Datatype type;
  MPI_Type_create_struct(2, counts, places, (MPI_Datatype[]){REAL, REAL},
                         &type);
  sendAndFree(MPI_BOTTOM, type);
}
/// The copy gets the handle of a type that has just been freed.
static void reusedHandle(void) {
  MPI_Datatype first, second, copy;
  MPI_Type_vector(2, 1, 2, REAL, &first);
  MPI_Type_vector(2, 1, 5, REAL, &second);
  MPI_Type_commit(&second);
  sendAndFree(u, first);
  MPI_Type_dup(second, &copy);
  MPI_Sendrecv(u, 1, copy, 0, 0, other, N, REAL, 0, 0, SELF, IGNORE);
  MPI_Type_free(&copy);
  MPI_Type_free(&second);
}
static void subarray(void) {
  MPI_Datatype type;
  MPI_Type_create_subarray(2, (int[]){2, 3}, (int[]){1, 2}, (int[]){1, 1},
                           rank ? MPI_ORDER_FORTRAN : MPI_ORDER_C, REAL, &type);
  sendAndFree(u, type);
}
static void darray(void) {
  const int ways[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC},
            blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG};
  MPI_Datatype type;
  MPI_Type_create_darray(3, rank, 2, (int[]){2, 3}, ways, blocks, (int[]){1, 3},
                         MPI_ORDER_C, REAL, &type);
  sendAndFree(u, type);
}
static void nested(void) {
  MPI_Datatype spaced, pair, type;
  MPI_Type_create_resized(REAL, 0, 16, &spaced);
  MPI_Type_contiguous(2, spaced, &pair);
  if (rank == 0)
    MPI_Type_create_hvector(2, 1, 24, pair, &type);
  else if (rank == 1)
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){8}, pair, &type);
  else
    MPI_Type_create_indexed_block(2, 1, (int[]){2, 0}, spaced, &type);
  MPI_Type_free(&spaced);
  MPI_Type_free(&pair);
  sendAndFree(u, type);
}
/// A short message fills a type in its own order, even after it is freed.
static void partOfType(void) {
  MPI_Datatype type;
  MPI_Request request;
  MPI_Type_indexed(3, counts, (int[]){5, 2, 0}, REAL, &type);
  MPI_Type_commit(&type);
  MPI_Irecv(u, 1, type, 0, 0, SELF, &request);
  MPI_Type_free(&type);
  sendTwo(0);
  MPI_Wait(&request, IGNORE);
}
#if MPI_VERSION >= 4
static void largeCounts(void) {
  const MPI_Count lengths[] = {1, 2, 1};
  const MPI_Aint firsts[] = {0, 1, 5};
  MPI_Request request;
  MPI_Allgatherv_init_c(MPI_IN_PLACE, 0, REAL, u, lengths, firsts, REAL, WORLD,
                        MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
  MPI_Request_free(&request);
}
#endif

static void setUp(const char *prefix) {
  MPI_Comm_rank(WORLD, &rank);
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
  MPI_Dist_graph_create_adjacent(WORLD, 1, (int[]){(rank + 2) % 3}, ones, 1,
                                 (int[]){(rank + 1) % 3}, ones, MPI_INFO_NULL,
                                 0, &ring);
  MPI_Comm group;
  MPI_Comm_split(WORLD, rank / 2, 0, &group);
  MPI_Intercomm_create(group, 0, WORLD, rank / 2 ? 0 : 2, 0, &across);
  char path[4096];
  snprintf(path, sizeof path, "%s%d", prefix, rank);
  MPI_File_open(SELF, path,
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_write_at(file, 0, (double[]){0.5, 1.5}, 2, REAL, IGNORE);
}

int main(int count, char **words) {
  isFaulty = count > 2;
  MPI_Init(NULL, NULL);
  setUp(words[1]);
  const char *nothing = "...... ...... ......";
  check(halo, "....s. ....s. ......");
  check(replace, ".ss... ...... ......");
  check(neighbours, "..s... .ss... .s....");
  check(graph, "ss.... ss.... ss....");
  check(neighboursByType, "....s. .s..s. .s....");
  check(gather, "ss.... ...... ss....");
  check(gatherv, nothing);
  check(scatter, "...... ss..ss ......");
  check(scatterv, ".ss..s ...... ......");
  check(allgather, "ss.... ..ss.. ....ss");
  check(allgatherv, "s..... .ss... .....s");
  check(alltoall, "sss... sss... sss...");
  check(alltoallv, "s.s.s. s.s.s. s.s.s.");
  check(alltoallw, "s.s.s. s.s.s. s.s.s.");
  check(reduce, "ss.... ...ss. ...ss.");
  check(exscan, nothing);
  check(reduceScatter, "ssss.. ssss.. ssss..");
  check(reduceScatterBlock, "sss... sss... sss...");
  check(betweenGroups, "...... ...... ...ss.");
  check(shortReceive, nothing);
  check(matched, nothing);
  check(cancelled, nothing);
  for (way = 0; way < 5; way++)
    check(persistent, nothing);
  check(polled, nothing);
  check(shortRead, nothing);
  check(fromOutside, "ss.... ss.... ss....");
  check(pack, "....s. ....s. ....s.");
  check(bottom, "..ss.. ..ss.. ..ss..");
  check(reusedHandle, "s.s..s s.s..s s.s..s");
  check(subarray, "....ss ...s.s ...s.s");
  check(darray, "s..s.. .s..s. ..s..s");
  check(nested, "s.ss.s .s.s.. s...s.");
  check(partOfType, nothing);
#if MPI_VERSION >= 4
  check(largeCounts, "s..... .ss... .....s");
#endif
  if (isFaulty)
    printf("%d\n", omitted);
  MPI_File_close(&file);
  return MPI_Finalize();
}
#endif
