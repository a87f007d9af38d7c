#!/usr/bin/python3
"""Time FastIca against scikit-learn's, on the same frames with the same contrast and tolerance."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_info, threadpool_limits

Array: TypeAlias = NDArray[np.floating]


def hong_contrast(u: Array) -> tuple[Array, Array]:
    """Return g(u) and the mean of g'(u) for Hong's eq. 16."""
    magnitude = np.abs(u)
    decay = np.exp(-magnitude)
    return u * decay, ((1 - magnitude) * decay).mean(axis=-1)


def time_sklearn(frames: Array) -> tuple[float, int]:
    """Return the median seconds of three fits on one thread, and their iterations."""
    size = frames.shape[1]
    ica = FastICA(
        whiten="unit-variance",
        fun=hong_contrast,
        tol=1e-4,
        max_iter=400,
        w_init=np.eye(size, dtype=frames.dtype),
    )
    seconds = []
    with threadpool_limits(1):
        for _ in range(3):
            start = time.process_time()
            ica.fit(frames)
            seconds.append(time.process_time() - start)
    return sorted(seconds)[1], ica.n_iter_


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", help="the clarica_speed program")
    parser.add_argument("--speech", default="", help="a recording (default: the bundled clip)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        frames_file, results_file = Path(folder, "frames"), Path(folder, "results")
        command = [
            arguments.benchmark,
            f"--speech={arguments.speech}",
            f"--frames={frames_file}",
            "--benchmark_filter=demix/fastica",
            f"--benchmark_out={results_file}",
        ]
        subprocess.run(command, check=True, capture_output=True)
        ours = json.loads(results_file.read_text())["benchmarks"][0]
        frames = np.fromfile(frames_file, np.float32).reshape(-1, 50)

    our_seconds = ours["cpu_time"] / 1000
    print(f"clarica: {our_seconds:.3f} s, {ours['ica_iterations']:.0f} iterations")
    for kind in (np.float64, np.float32):
        seconds, iterations = time_sklearn(frames.astype(kind))
        print(
            f"scikit-learn, {kind.__name__}: {seconds:.3f} s, {iterations} iterations: "
            f"{seconds / our_seconds:.1f} x as long"
        )
    print("BLAS:", [(pool["internal_api"], pool.get("architecture")) for pool in threadpool_info()])


if __name__ == "__main__":
    main()
