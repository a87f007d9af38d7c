#!/usr/bin/env bash
# Runs one build of the library, the command and the plug-in on emulated processors with and without
# AVX2, and checks that they agree. Usage: processors.sh LIBRARY COMMAND PLUGIN
set -euo pipefail

library=$1 command=$2 plugin=$3
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if nm -D --defined-only "$library" | grep -v ' clarica_'; then exit 1; fi
compile() { cc -Wall -Wextra -Wpedantic -Werror -I "$root/include" "$@" "$library" -Wl,-rpath,"${library%/*}"; }
compile -std=c23 "$root/examples/c/denoise.c" -o denoise
printf '#include <clarica/clarica.h>\n#include <stdio.h>\nint main(void) { puts(clarica_instruction_set()); }\n' >name.c
compile -std=c99 name.c -o name # The header serves older C too.
sox "$root/examples/data/speech.wav" in.wav trim 0 0.6 rate 48k
sox in.wav in.raw

for pair in Nehalem:baseline Haswell:avx2; do
  cpu=${pair%:*}
  on() { qemu-x86_64 -cpu "$cpu" "$@" 2> >(grep -v "TCG doesn't support" >&2); }
  [[ $(on ./name) == "${pair#*:}" ]]
  on ./denoise <in.raw | sox -t s16 -r 48k -c 1 - "$cpu-c.wav"
  on "$command" denoise in.wav "$cpu-command.wav"
  on "$(command -v sox)" -D in.wav "$cpu-plugin.wav" ladspa "$plugin" clarica_mono
done

level() { sox "$@" -n stats 2>&1 | awk '/^RMS lev dB/ { print ($4 == "-inf" ? -200 : $4) }'; }
for user in c command plugin; do
  awk -v signal="$(level "Nehalem-$user.wav")" -v user="$user" \
    -v difference="$(level -m -v 1 "Nehalem-$user.wav" -v -1 "Haswell-$user.wav")" \
    'BEGIN { print user, signal, difference; exit !(signal > -50 && signal - difference > 50) }'
done
