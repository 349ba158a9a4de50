/* The C interface, from strict C99 and through the shared library. */
#include <nqueens/nqueens.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void check(int holds, const char* claim, int line) {
  if (holds) return;
  printf("line %d: not so: %s\n  last error: %s\n", line, claim, nqueens_last_error());
  ++failures;
}

#define CHECK(claim) check((claim), #claim, __LINE__)
#define OPTIONS(...) (&(nqueens_options){.size = sizeof(nqueens_options), __VA_ARGS__})

/* The count, if it is given in both forms. Otherwise -1. */
static long count(int n, const nqueens_options* options) {
  nqueens_total total;
  char text[40];
  if (nqueens_count(n, options, &total) != NQUEENS_OK || total.high != 0) return -1;
  sprintf(text, "%ld", (long)total.low);
  return strcmp(text, total.text) == 0 ? (long)total.low : -1;
}

static int says(const char* words) { return strstr(nqueens_last_error(), words) != NULL; }

/* Whether the count fails in that way, and leaves the total alone. */
static int fails(int n, const nqueens_options* options, nqueens_status status, const char* words) {
  nqueens_total total = {1, 2, "3"};
  return nqueens_count(n, options, &total) == status && says(words) && total.high == 1 &&
         total.low == 2 && strcmp(total.text, "3") == 0;
}

static const nqueens_square nauck[] = {{3, 3}, {4, 1}};

static void test_counts(void) {
  const nqueens_square corner = {0, 0};
  const uint32_t rows = 0xd92;
  nqueens_total total;
  CHECK(count(0, NULL) == 1);
  CHECK(count(3, NULL) == 0);
  CHECK(count(13, NULL) == 73712);
  CHECK(count(12, OPTIONS(.threads = 1, .engine = "bitboard", .simd = "scalar")) == 14200);
  CHECK(count(8, OPTIONS(.queens = nauck, .queen_count = 2)) == 2);
  CHECK(count(8, OPTIONS(.blocked = &corner, .blocked_count = 1)) == 88);
  CHECK(count(12, OPTIONS(.row_set = &rows)) == 35);
  CHECK(count(12, OPTIONS(.symmetric = NQUEENS_HALF_TURN)) == 80);
  CHECK(count(12, OPTIONS(.symmetric = NQUEENS_QUARTER_TURN)) == 8);
  CHECK(nqueens_count_unique(8, NULL, &total) == NQUEENS_OK && total.low == 12);
  CHECK(strcmp(nqueens_version(), NQUEENS_VERSION) == 0);
}

static void test_errors(void) {
  const int missing_device = 999;
  const nqueens_status bad = NQUEENS_BAD_ARGUMENT;
  CHECK(fails(33, NULL, bad, "32"));
  CHECK(fails(8, OPTIONS(.threads = -1), bad, "threads"));
  CHECK(fails(8, OPTIONS(.engine = "magic"), bad, "magic"));
  CHECK(fails(8, OPTIONS(.simd = "mmx"), bad, "mmx"));
  CHECK(fails(8, OPTIONS(.symmetric = 3), bad, "symmetry"));
  CHECK(fails(4, OPTIONS(.queens = nauck, .queen_count = 2), bad, "board"));
  CHECK(fails(8, OPTIONS(.queen_count = 2), bad, "queens is NULL"));
  CHECK(fails(8, OPTIONS(.shard_index = 1), bad, "shard"));
  CHECK(fails(8, OPTIONS(.part_index = 1), bad, "part"));
  CHECK(fails(8, OPTIONS(.shard_parts = 2, .part_parts = 2), bad, "not both"));
  CHECK(fails(8, OPTIONS(.devices = &missing_device, .device_count = 1), bad, "OpenCL"));
  CHECK(fails(8, OPTIONS(.gpu = 1, .engine = "bitboard"), bad, "GPU"));
  CHECK(fails(8, OPTIONS(.checkpoint = "no-such-folder/q8.txt"), NQUEENS_FAILED, "no-such-folder"));
  CHECK(fails(8, OPTIONS(.checkpoint = ""), bad, "checkpoint must name a file"));
  CHECK(nqueens_count(8, NULL, NULL) == bad && says("total is NULL"));
  CHECK(count(8, NULL) == 92 && nqueens_last_error()[0] == '\0');
}

static void test_structs_of_other_sizes(void) {
  struct {
    nqueens_options known;
    uint64_t added;
  } newer = {{.size = sizeof newer, .queens = nauck, .queen_count = 2}, 0};
  struct {
    nqueens_forecast known;
    uint64_t added;
    uint64_t beyond;
  } result = {{.size = sizeof(nqueens_forecast) + sizeof(uint64_t)}, 7, 7};

  CHECK(count(8, &newer.known) == 2);
  newer.added = 1;
  CHECK(fails(8, &newer.known, NQUEENS_BAD_ARGUMENT, "does not have"));
  CHECK(fails(8, OPTIONS(.reserved = 1), NQUEENS_BAD_ARGUMENT, "does not have"));
  newer.known.size = sizeof(nqueens_options*);
  CHECK(fails(8, &newer.known, NQUEENS_BAD_ARGUMENT, "sizeof(nqueens_options)"));

  CHECK(nqueens_estimate(12, NULL, 0, &result.known) == NQUEENS_OK);
  CHECK(result.added == 0 && result.beyond == 7);
  result.known.size = 0;
  CHECK(nqueens_estimate(12, NULL, 0, &result.known) == NQUEENS_BAD_ARGUMENT);
}

typedef struct {
  int wanted;
  int seen;
  char last[33];
} Listing;

static int keep(const int* columns, int n, void* context) {
  Listing* listing = context;
  for (int row = 0; row < n; ++row) listing->last[row] = (char)('0' + columns[row]);
  return ++listing->seen == listing->wanted;
}

static void test_solutions(void) {
  const nqueens_options* fixed = OPTIONS(.queens = nauck, .queen_count = 2);
  Listing two = {.wanted = 2}, all = {0}, unique = {0};
  CHECK(nqueens_for_each_solution(5, NULL, keep, &two) == NQUEENS_OK);
  CHECK(two.seen == 2 && strcmp(two.last, "03142") == 0);
  CHECK(nqueens_for_each_solution(8, fixed, keep, &all) == NQUEENS_OK);
  CHECK(all.seen == 2 && strcmp(all.last, "46031752") == 0);
  CHECK(nqueens_for_each_unique_solution(8, NULL, keep, &unique) == NQUEENS_OK);
  CHECK(unique.seen == 12);
  CHECK(nqueens_for_each_unique_solution(8, fixed, keep, &unique) == NQUEENS_BAD_ARGUMENT);
  CHECK(nqueens_for_each_solution(8, NULL, NULL, NULL) == NQUEENS_BAD_ARGUMENT);
}

static int note_fraction(const nqueens_progress* progress, void* context) {
  *(double*)context = progress->size == sizeof *progress ? progress->fraction : -1;
  return 0;
}

static int cancel(const nqueens_progress* progress, void* context) {
  (void)progress, (void)context;
  return 1;
}

static int request_stop(const nqueens_progress* progress, void* stop) {
  (void)progress;
  nqueens_stop_request(stop);
  return 0;
}

static void test_progress_and_cancelling(void) {
  double fraction = 0;
  nqueens_stop* stop = nqueens_stop_new();
  Listing none = {0};
  CHECK(count(14, OPTIONS(.on_progress = note_fraction, .context = &fraction)) == 365596);
  CHECK(fraction == 1);
  CHECK(fails(24, OPTIONS(.on_progress = cancel), NQUEENS_CANCELLED, "cancelled"));
  CHECK(count(8, OPTIONS(.stop = stop)) == 92);
  CHECK(fails(24, OPTIONS(.on_progress = request_stop, .context = stop, .stop = stop),
              NQUEENS_CANCELLED, "cancelled"));
  CHECK(nqueens_for_each_solution(8, OPTIONS(.stop = stop), keep, &none) == NQUEENS_CANCELLED);
  nqueens_stop_free(stop);
}

static void count_warnings(const char* message, void* context) {
  *(int*)context += strstr(message, "c-shard-0.txt") != NULL;
}

static void test_shards(void) {
  const char* const files[] = {"c-shard-0.txt", "c-shard-1.txt"};
  nqueens_total total;
  int warnings = 0;
  remove(files[0]);
  remove(files[1]);
  const long one = count(14, OPTIONS(.checkpoint = files[0], .shard_parts = 3, .label = "a"));
  CHECK(nqueens_count(8, OPTIONS(.checkpoint = files[1], .label = "\n"), &total) ==
            NQUEENS_BAD_ARGUMENT &&
        says("label"));
  const long two = count(
      14, OPTIONS(.checkpoint = files[1], .shard_index = 1, .shard_parts = 3, .shard_last = 2));
  CHECK(one > 0 && two > 0 && one + two == 365596);
  CHECK(nqueens_merge(files, 1, NULL, &total) == NQUEENS_FAILED && says("missing"));

  FILE* damaged = fopen(files[0], "a");
  CHECK(damaged != NULL && fputs("rubbish\n", damaged) >= 0 && fclose(damaged) == 0);
  CHECK(nqueens_merge(files, 2, OPTIONS(.on_warning = count_warnings, .context = &warnings),
                      &total) == NQUEENS_OK);
  CHECK(total.low == 365596 && warnings == 1);
}

static void test_estimate(void) {
  nqueens_forecast forecast = {.size = sizeof forecast};
  CHECK(nqueens_estimate(14, OPTIONS(.threads = 1), 1, &forecast) == NQUEENS_OK);
  CHECK(0 < forecast.seconds_low && forecast.seconds_low < forecast.seconds);
  CHECK(forecast.seconds < forecast.seconds_high);
  CHECK(forecast.memory_bytes > 0 && forecast.threads == 1 && forecast.size == sizeof forecast);
  CHECK(nqueens_estimate(14, NULL, -1, &forecast) == NQUEENS_BAD_ARGUMENT);
}

int main(void) {
  test_counts();
  test_errors();
  test_structs_of_other_sizes();
  test_solutions();
  test_progress_and_cancelling();
  test_shards();
  test_estimate();
  return failures != 0;
}
