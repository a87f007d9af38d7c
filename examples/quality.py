"""Scores clarica's presets in PESQ and DNSMOS, on folders of mono files under the same names.

usage: quality.py CLEAN NOISY SIG_BAK_OVR.onnx

The last is DNSMOS P.835, from Microsoft's DNS-Challenge repository. Beside clarica, this needs pesq,
onnxruntime, scipy and soundfile.
"""

import sys
from pathlib import Path

import clarica
import numpy as np
import onnxruntime
import soundfile
from pesq import pesq
from scipy.signal import resample_poly


def main(clean_folder: str, noisy_folder: str, dnsmos_model: str) -> None:
    dnsmos = onnxruntime.InferenceSession(dnsmos_model)
    for preset in ("default", "studio", "light"):
        scores = []
        for path in sorted(Path(noisy_folder).iterdir()):
            noisy, rate = soundfile.read(path)
            signals = soundfile.read(Path(clean_folder, path.name))[0], clarica.enhance(noisy, rate, preset)
            clean, enhanced = (resample_poly(signal, 16000, rate) for signal in signals)
            # The model takes 9.01 s, and its authors map its overall score by this parabola.
            window = np.resize(enhanced, (1, 144160)).astype(np.float32)
            overall = dnsmos.run(None, {"input_1": window})[0][0, 2]
            mos = np.polyval([-0.06766283, 1.11546468, 0.04602535], overall)
            scores.append((pesq(16000, clean, enhanced, "wb"), mos))
        print("{}: PESQ {:.2f}, DNSMOS {:.2f}".format(preset, *np.mean(scores, axis=0)))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
