"""Measures what `clarica denoise` does above 8 kHz, on clean speech recorded at 48 kHz."""

import argparse
import subprocess
import tempfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.signal import lfilter, stft

Array: TypeAlias = NDArray[np.float64]
RATE = 48000


def noises(length: int) -> dict[str, Array]:
    """Return seeded noises of unit power."""
    white = np.random.default_rng(1).standard_normal(length)
    kinds = {
        "white noise": white,
        "rumble": lfilter([1], [1, -0.95], white),
        "knocks": white * np.exp(-(np.arange(length) % (RATE // 3)) * 100 / RATE),
    }
    return {name: noise / noise.std() for name, noise in kinds.items()}


def upper_energy(signal: Array) -> Array:
    """Return the energy above 8 kHz in each 10 ms."""
    hertz, _, spectra = stft(signal, RATE, nperseg=RATE // 50)
    return np.asarray((np.abs(spectra[hertz > 8000]) ** 2).sum(axis=0))


def denoise(clarica: str, noisy: Array) -> Array:
    with tempfile.TemporaryDirectory() as work:
        source, target = Path(work, "in.wav"), Path(work, "out.wav")
        soundfile.write(source, noisy, RATE, "FLOAT")
        subprocess.run([clarica, "denoise", source, target], check=True)
        return np.asarray(soundfile.read(target)[0])


def measure(clarica: str, clean: Array, noise: Array) -> tuple[float, float]:
    """Return the change in dB of the fricatives, and of the noise where the speech has none."""
    speech, before = upper_energy(clean), upper_energy(clean + noise)
    after = upper_energy(denoise(clarica, clean + noise))
    fricatives, pauses = speech > speech.max() / 10, speech < speech.max() / 1000
    kept = after[fricatives].sum() / speech[fricatives].sum()
    left = after[pauses].sum() / before[pauses].sum()
    return 10 * np.log10(kept), 10 * np.log10(left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of clean mono speech at 48 kHz")
    parser.add_argument("--clarica", default="clarica", help="the command, if not on the PATH")
    arguments = parser.parse_args()
    rows: dict[str, list[tuple[float, float]]] = {}
    for path in sorted(arguments.speech.iterdir()):
        clean, rate = soundfile.read(path)
        if rate != RATE or clean.ndim > 1:
            parser.error(f"{path} is not mono at 48 kHz")
        rows.setdefault("none", []).append(measure(arguments.clarica, clean, 0 * clean))
        for name, noise in noises(len(clean)).items():
            scaled = noise * clean.std() * 10 ** (-15 / 20)
            rows.setdefault(name, []).append(measure(arguments.clarica, clean, scaled))
    print("| Noise, 15 dB under the speech | Fricatives (dB) | Noise (dB) |\n|---|--:|--:|")
    for name, changes in rows.items():
        kept, left = np.mean(changes, axis=0)
        print(f"| {name} | {kept:.1f} | {left:.1f} |")


if __name__ == "__main__":
    main()
