/* Denoises raw 16-bit mono at 48 kHz, from standard input to standard output, and gates it on the
 * voice probability. */

#include <clarica/clarica.h>
#include <stdio.h>
#include <string.h>

int main() {
  constexpr size_t length = 480;
  clarica_options options = clarica_default_options();
  options.sample_rate = 48000;
  options.block_size = length;  // Every call will be this long, so the delay is only 10 ms.
  clarica_enhancer* enhancer;
  if (clarica_create(&options, &enhancer) != CLARICA_OK) {
    fprintf(stderr, "%s\n", clarica_last_error());
    return 1;
  }

  int16_t block[length];
  while (fread(block, sizeof block, 1, stdin) == 1) {
    clarica_process_int16(enhancer, block, block, length);
    if (clarica_voice_probability(enhancer) < 0.05F) memset(block, 0, sizeof block);
    fwrite(block, sizeof block, 1, stdout);
  }
  clarica_destroy(enhancer);
  return 0;
}
