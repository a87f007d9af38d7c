#!/usr/bin/env bash
# Runs the plug-in in analyseplugin, sox and ffmpeg. Usage: hosts.sh PLUGIN SPEECH
set -euo pipefail

plugin=$1 speech=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

level() { sox "$@" -n stats 2>&1 | awk '/^RMS lev dB/ { print ($4 == "-inf" ? -200 : $4) }'; }

# Usage: expect_snr REFERENCE FILE MINIMUM
expect_snr() {
  awk -v signal="$(level "$1")" -v error="$(level -m -v 1 "$1" -v -1 "$2")" -v minimum="$3" \
    -v name="$label at $rate Hz, $2 against $1" \
    'BEGIN { print name ": " signal - error " dB"; exit !(signal - error >= minimum) }'
  [[ $(soxi -V1 -s "$1") == "$(soxi -V1 -s "$2")" ]]
}

# Both hosts read the latency port here, and remove that delay. The optional $2 is the control.
in_sox() { sox noisy.wav "$1" ladspa -l "$plugin" "$label" "${@:2}"; }
in_ffmpeg() {
  ffmpeg -nostdin -v error -y -i noisy.wav -c:a pcm_f32le \
    -af "ladspa=file=$plugin:plugin=$label:latency=1${2:+:controls=c0=$2}" "$1"
}

for label in clarica_mono clarica_stereo; do
  analyseplugin "$plugin" "$label" >ports
  grep '"Max attenuation (dB)" input, control, 0 to .*, default' ports
  grep '"latency" output, control' ports
  grep '"Voice probability" output, control, 0 to 1' ports
  # The second channel differs from the first, so that crossed or copied channels would show.
  remix=(1) && [[ $label == clarica_stereo ]] && remix=(1 1v-0.5)

  for rate in 44100 48000; do
    sox "$speech" -e float clean.wav remix "${remix[@]}" rate "$rate"
    sox -R clean.wav noise.wav synth whitenoise vol 0.05
    sox -m -v 1 clean.wav -v 1 noise.wav noisy.wav
    before=$(awk -v s="$(level clean.wav)" -v n="$(level noise.wav)" 'BEGIN { print int(s - n) }')

    for host in sox ffmpeg; do
      "in_$host" "$host.wav"
      expect_snr clean.wav "$host.wav" $((before + 6))
      "in_$host" "$host-bypass.wav" 0
      expect_snr noisy.wav "$host-bypass.wav" 90
    done
    expect_snr sox.wav ffmpeg.wav 90
  done
  sox noisy.wav -n ladspa "$plugin" "$label" # With no options at all.
done
