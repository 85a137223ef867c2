/* Times one function of parasail, or one memory mode of WFA2, on one job.
   timing.py gives the protocol. */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <parasail.h>
#include <parasail/io.h>
#include <wavefront/wavefront_align.h>

static parasail_sequences_t *records;
static const parasail_matrix_t *matrix;
static bool all_pairs, traced;
static int match, mismatch, first, each;

/* Exactly one of these is set. */
static parasail_function_t *by_pair;
static const parasail_pfunction_info_t *by_profile;
static wavefront_aligner_t *wavefronts;

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

static long align(parasail_string_t a, const parasail_profile_t *profile, parasail_string_t b) {
  if (wavefronts) {
    wavefront_align(wavefronts, a.s, a.l, b.s, b.l);
    /* BiWFA leaves no score for some short pairs, so take it from the path. */
    long score = 0;
    const cigar_t *path = wavefronts->cigar;
    for (int k = path->begin_offset; k < path->end_offset; k++) {
      char op = path->operations[k];
      bool goes_on = k > path->begin_offset && path->operations[k - 1] == op;
      score += op == 'M' ? match : op == 'X' ? mismatch : goes_on ? -each : -first;
    }
    return score;
  }
  parasail_result_t *result = profile ? by_profile->pointer(profile, b.s, b.l, first, each)
                                      : by_pair(a.s, a.l, b.s, b.l, first, each, matrix);
  if (parasail_result_is_saturated(result)) exit(3);
  if (traced) parasail_cigar_free(parasail_result_get_cigar(result, a.s, a.l, b.s, b.l, matrix));
  long score = parasail_result_get_score(result);
  parasail_result_free(result);
  return score;
}

static long run(void) {
  long sum = 0;
  for (size_t i = 0; i + 1 < records->l; i += all_pairs ? 1 : 2) {
    parasail_string_t a = records->seqs[i].seq;
    parasail_profile_t *profile = by_profile ? by_profile->creator(a.s, a.l, matrix) : NULL;
    for (size_t j = i + 1; j < (all_pairs ? records->l : i + 2); j++)
      sum += align(a, profile, records->seqs[j].seq);
    if (profile) parasail_profile_free(profile);
  }
  return sum;
}

/* The same optimum, as costs with free matches. Halved where that is exact, which is faster. */
static wavefront_aligner_t *new_wavefronts(wavefront_memory_t memory) {
  int unit = match % 2 == 0 ? 2 : 1;
  wavefront_aligner_attr_t options = wavefront_aligner_attr_default;
  options.distance_metric = gap_affine;
  options.affine_penalties.match = 0;
  options.affine_penalties.mismatch = 2 * (match - mismatch) / unit;
  options.affine_penalties.gap_opening = 2 * (first - each) / unit;
  options.affine_penalties.gap_extension = (2 * each + match) / unit;
  options.heuristic.strategy = wf_heuristic_none;
  options.memory_mode = memory;
  return wavefront_aligner_new(&options);
}

int main(int argc, char **argv) {
  if (argc != 10) return 2;
  const char *variant = argv[1];
  records = parasail_sequences_from_file(argv[2]);
  all_pairs = !strcmp(argv[3], "all");
  traced = !strcmp(argv[4], "trace");
  bool uniform = sscanf(argv[6], "%d,%d", &match, &mismatch) == 2;
  matrix = uniform ? parasail_matrix_create("ACGT", match, mismatch) : parasail_matrix_lookup(argv[6]);
  first = atoi(argv[7]);
  each = atoi(argv[8]);

  if (!strcmp(variant, "WFA")) wavefronts = new_wavefronts(wavefront_memory_high);
  else if (!strcmp(variant, "BiWFA")) wavefronts = new_wavefronts(wavefront_memory_ultralow);
  else if (strstr(variant, "profile")) by_profile = parasail_lookup_pfunction_info(variant);
  else by_pair = parasail_lookup_function(variant);
  if (!matrix || !(wavefronts || by_profile || by_pair)) return 2;

  double start = seconds(CLOCK_MONOTONIC);
  do {
    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID), wall = seconds(CLOCK_MONOTONIC);
    long sum = run();
    printf("%.9f %.9f %ld\n", seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu, seconds(CLOCK_MONOTONIC) - wall, sum);
  } while (seconds(CLOCK_MONOTONIC) - start < atof(argv[9]));
  return 0;
}
