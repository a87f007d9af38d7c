"""Scores clarica's presets in PESQ, STOI and SI-SDR on paired folders, at 16 kHz.

Set up with:
    micromamba create -n quality -c conda-forge python=3.11 pesq pysoundfile scipy

For the VoiceBank-DEMAND figures, unpack the test set from https://doi.org/10.7488/ds/2117 and run:
    python benchmarks/quality.py clean_testset_wav noisy_testset_wav --every-second
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import soundfile
from pesq import PesqError, pesq
from scipy.signal import resample_poly

RATE = 16000
PRESETS = ("default", "light", "hong2004", "kong2004")
SUFFIXES = (".wav", ".flac")


class Row(NamedTuple):
    """One system's folder of enhanced audio, and the scores that clarica itself gives."""

    audio: Path
    stoi: float | None
    si_sdr: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clean", type=Path, help="a folder of clean speech: mono WAV or FLAC")
    parser.add_argument("noisy", type=Path, help="the same with noise, under the same names")
    parser.add_argument(
        "--every-second", action="store_true", help="take the 1st, 3rd, 5th... file by name"
    )
    parser.add_argument(
        "--presets", nargs="+", choices=PRESETS, default=PRESETS, help="which to score (all)"
    )
    parser.add_argument("--clarica", default="clarica", help="the command, if not on the PATH")
    parser.add_argument(
        "--ablation", type=Path, help="the clarica_ablation program: score its variants instead"
    )
    return parser.parse_args()


def audio_by_name(folder: Path) -> dict[str, Path]:
    paths = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in SUFFIXES]
    files = {path.stem: path for path in paths}
    if not files:
        raise ValueError(f"{folder} has no WAV or FLAC files")
    if len(files) < len(paths):
        raise ValueError(f"{folder} has files that differ only in their extension")
    return files


def copy_at_16_khz(source: Path, names: list[str], target: Path) -> None:
    """Writes floats, so that neither this step nor the command rounds or clips."""
    files = audio_by_name(source)
    target.mkdir()
    for name in names:
        if name not in files:
            raise ValueError(f"{source} has no file named {name}")
        samples, rate = soundfile.read(files[name])
        if samples.ndim > 1:
            raise ValueError(f"{files[name]} has more than one channel")
        soundfile.write(target / f"{name}.wav", resample_poly(samples, RATE, rate), RATE, "FLOAT")


def wideband_pesq(clean: Path, enhanced: Path) -> float:
    try:
        return float(pesq(RATE, soundfile.read(clean)[0], soundfile.read(enhanced)[0], "wb"))
    except PesqError as error:
        raise ValueError(f"PESQ cannot score {clean.stem}: {error}") from None


def mean_pesq(clean: Path, enhanced: Path) -> float:
    references = sorted(clean.iterdir())
    with ProcessPoolExecutor() as pool:
        return fmean(pool.map(wideband_pesq, references, [enhanced / r.name for r in references]))


def run_presets(arguments: argparse.Namespace, clean: Path, noisy: Path) -> list[Row]:
    clarica = shutil.which(arguments.clarica)
    if clarica is None:
        raise ValueError(f"cannot find {arguments.clarica}: give its path with --clarica")
    compare = [clarica, "compare", "--clean", str(clean), "--noisy", str(noisy), "--json"]
    report = subprocess.run(compare, check=True, stdout=subprocess.PIPE).stdout
    means = {row["system"]: row for row in json.loads(report)["ranking"]}
    rows = []
    for system in dict.fromkeys([noisy.name, *arguments.presets]):
        enhanced = noisy.parent / system
        if enhanced != noisy:
            subprocess.run([clarica, "denoise", noisy, enhanced, "--preset", system], check=True)
        rows.append(Row(enhanced, means[system]["stoi"], means[system]["si_sdr"]))
    return rows


def run_ablation(program: Path, clean: Path, noisy: Path) -> list[Row]:
    out = noisy.parent / "ablation"
    report = subprocess.check_output([program.resolve(), clean, noisy, out], text=True)
    fields = (line.split("\t") for line in report.splitlines())
    return [Row(out / name, float(stoi), float(si_sdr)) for name, stoi, si_sdr in fields]


def print_table(arguments: argparse.Namespace, work: Path) -> None:
    names = list(audio_by_name(arguments.clean))[:: 2 if arguments.every_second else 1]
    clean, noisy = work / "clean", work / "unprocessed"
    copy_at_16_khz(arguments.clean, names, clean)
    copy_at_16_khz(arguments.noisy, names, noisy)
    if arguments.ablation:
        rows = run_ablation(arguments.ablation, clean, noisy)
    else:
        rows = run_presets(arguments, clean, noisy)

    print(f"| Mean of {len(names)} pairs | PESQ | STOI | SI-SDR (dB) |\n|---|--:|--:|--:|")
    for row in rows:
        quality = mean_pesq(clean, row.audio)
        stoi = "-" if row.stoi is None else f"{row.stoi:.4f}"
        print(f"| {row.audio.name} | {quality:.3f} | {stoi} | {row.si_sdr:.2f} |")


def main() -> None:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as work:
            print_table(arguments, Path(work))
    except (OSError, ValueError, soundfile.SoundFileError, subprocess.CalledProcessError) as error:
        sys.exit(f"quality.py: {error}")


if __name__ == "__main__":
    main()
