/* nqueens, for C99 and for other languages' foreign function interfaces. It counts the ways to put
 * n queens on an n by n board so that none attacks another. Link with -lnqueens_c.
 *
 *   nqueens_total total;
 *   if (nqueens_count(18, NULL, &total) == NQUEENS_OK) puts(total.text);
 *
 * Limits: n runs from 0 to 32. Rows and columns count from 0, at the top left.
 * Threads: call these functions from any number of threads at once.
 * Errors: a function gives the whole, exact answer and returns NQUEENS_OK. Otherwise it leaves its
 * result as it was, and nqueens_last_error() says why.
 * Growth: a struct that starts with `size` may gain members at its end. Set that to the struct's
 * sizeof, and the members that you do not use to zero:
 *
 *   nqueens_options options = {.size = sizeof options, .threads = 4};
 */
#ifndef NQUEENS_NQUEENS_H
#define NQUEENS_NQUEENS_H

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nqueens_status {
  NQUEENS_OK = 0,
  NQUEENS_FAILED = 1,       /* A failed check or write, or too little memory for the threads. */
  NQUEENS_BAD_ARGUMENT = 2, /* Also a missing device, or another job's checkpoint. */
  NQUEENS_CANCELLED = 3,    /* The checkpoint, if there is one, is saved. */
  NQUEENS_OUT_OF_MEMORY = 4
} nqueens_status;

/* The library's, as in "1.2.3". */
const char* nqueens_version(void);

/* Why this thread's latest call that returned a status failed, or "" if it did not. The text lasts
 * until the thread's next such call. */
const char* nqueens_last_error(void);

/* A count, which is high * 2^64 + low. From n = 29 it needs both halves. This struct is final. */
typedef struct nqueens_total {
  uint64_t high;
  uint64_t low;
  char text[40]; /* In decimal. */
} nqueens_total;

typedef struct nqueens_square {
  int row;
  int column;
} nqueens_square;

/* A turn of the board that must leave a solution unchanged. */
enum { NQUEENS_HALF_TURN = 1, NQUEENS_QUARTER_TURN = 2 };

typedef struct nqueens_progress {
  size_t size;
  double fraction;     /* Of the work, from 0 to 1. */
  double seconds;      /* Spent so far, a checkpoint's earlier runs included. */
  double seconds_left; /* Negative until there is a pace to judge by. */
  double solutions_per_second;
} nqueens_progress;

/* Cancels calls from another thread. */
typedef struct nqueens_stop nqueens_stop;

/* NULL if there is no memory. */
nqueens_stop* nqueens_stop_new(void);

/* Every call that was or will be given it ends within a second. Not for a signal handler. */
void nqueens_stop_request(nqueens_stop* stop);

void nqueens_stop_free(nqueens_stop* stop);

/* Zero is each member's default, and a null pointer to the struct stands for all the defaults. */
typedef struct nqueens_options {
  size_t size;

  /* The constraints. If two fixed queens attack each other, the count is 0. */
  const nqueens_square* queens;
  size_t queen_count;
  const nqueens_square* blocked;
  size_t blocked_count;
  const uint32_t* row_set; /* The queens with even row + column fill these rows. Bit r is row r. */
  int symmetric;           /* NQUEENS_HALF_TURN or NQUEENS_QUARTER_TURN. */

  int threads;        /* At most this many. 0 is one for each CPU or, with devices, none. */
  const char* engine; /* "split", "tightest", "bitboard" or "reference". */
  const char* simd;   /* An instruction set, such as "avx2" or "scalar". */

  /* Finished work is appended to this file, and resumed from it. NULL is none; "" is refused. */
  const char* checkpoint;

  /* Count only share `shard_index`, from 0, of `shard_parts`. If `shard_last` is not 0, count every
   * share from `shard_index` to that one. */
  uint64_t shard_index;
  uint64_t shard_parts;
  uint64_t shard_last;

  /* A count calls these one at a time, from any thread. They must return, and not longjmp.
   * Progress comes several times a second, and a result other than 0 cancels the count. A warning
   * is of trouble that the count gets over, such as a damaged line in the checkpoint. */
  int (*on_progress)(const nqueens_progress* progress, void* context);
  void (*on_warning)(const char* message, void* context);
  void* context;
  nqueens_stop* stop;

  const int* devices; /* Count on just these OpenCL devices, whatever `gpu` says. */
  size_t device_count;
  int gpu;      /* If not 0, count on every GPU. */
  int reserved; /* Must be 0. */

  /* From 1.2. In place of a shard: a share that keeps neighbouring units together, which large
   * boards and GPUs count faster. The three mean what a shard's do. */
  uint64_t part_index;
  uint64_t part_parts;
  uint64_t part_last;

  /* From 1.2. A name that the checkpoint records for this run, such as its machine's. */
  const char* label;
} nqueens_options;

/* The number of solutions. For n = 0 it is 1. */
nqueens_status nqueens_count(int n, const nqueens_options* options, nqueens_total* total);

/* The number of solutions up to rotation and reflection. Takes no constraints, shard or part. */
nqueens_status nqueens_count_unique(int n, const nqueens_options* options, nqueens_total* total);

/* The total of one count's checkpoints, such as its shards leave. Fails if a unit is missing. Of
 * the options it reads only `on_warning` and `context`. */
nqueens_status nqueens_merge(const char* const* checkpoints, size_t checkpoint_count,
                             const nqueens_options* options, nqueens_total* total);

/* Is given a solution as the column of each of the n rows' queens, which last until it returns. A
 * result other than 0 ends the listing, with NQUEENS_OK. */
typedef int (*nqueens_visitor)(const int* columns, int n, void* context);

/* Visits the solutions in lexicographic order, on the calling thread, in constant memory. Of the
 * options it reads only the constraints and `stop`. */
nqueens_status nqueens_for_each_solution(int n, const nqueens_options* options,
                                         nqueens_visitor visit, void* context);

/* The same for the first solution of each class under rotation and reflection. No constraints. */
nqueens_status nqueens_for_each_unique_solution(int n, const nqueens_options* options,
                                                nqueens_visitor visit, void* context);

typedef struct nqueens_forecast {
  size_t size; /* The caller sets it. */
  double seconds;
  double seconds_low;
  double seconds_high;
  uint64_t memory_bytes; /* An upper bound, the devices' own memory aside. */
  int threads;
  int is_rough; /* The sample saw little of the work, and the range is wide. */
} nqueens_forecast;

/* What nqueens_count would take here. It times a sample of the work, for at most about 1.4 times
 * `sample_seconds`, where 0 stands for 20. A checkpoint is only read, for what is left. */
nqueens_status nqueens_estimate(int n, const nqueens_options* options, double sample_seconds,
                                nqueens_forecast* forecast);

/* An OpenCL device. */
typedef struct nqueens_device {
  size_t size;
  const char* name;
  uint64_t memory_bytes;
  int number; /* As the options' `devices` takes it. */
  int is_gpu;
} nqueens_device;

/* Visits the devices of every driver, until `visit` returns other than 0. */
nqueens_status nqueens_for_each_device(int (*visit)(const nqueens_device* device, void* context),
                                       void* context);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
