"""Tests the installed module. wheel.sh builds it first."""

import threading
import unittest
import wave
from pathlib import Path

import clarica
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).parents[2]
RATE = 16000
with wave.open(str(ROOT / "examples/data/speech.wav")) as clip:
    CLEAN = np.frombuffer(clip.readframes(RATE), "<i2") / 32768
NOISY = CLEAN + np.random.default_rng(1).normal(0, 0.6 * CLEAN.std(), len(CLEAN))
EXPECTED = clarica.enhance(NOISY, RATE)


class ModuleTest(unittest.TestCase):
    def test_noise_falls(self) -> None:
        self.assertLess(np.std(EXPECTED - CLEAN), 0.7 * np.std(NOISY - CLEAN))

    def test_every_type_comes_back_as_itself(self) -> None:
        for dtype, scale, silence, error in (
            ("f4", 1, 0, 1e-5),
            (">f8", 1, 0, 1e-5),
            ("f2", 1, 0, 3e-3),
            ("i2", 2**15, 0, 3e-3),
            ("i4", 2**31, 0, 1e-4),
            ("i8", 2**23, 0, 1e-4),
            ("u1", 2**7, 128, 5e-2),
        ):
            samples = (NOISY * scale + silence).astype(dtype)
            stream = clarica.Enhancer(RATE)
            streamed = np.concatenate([stream.process(samples), stream.flush()])[stream.latency :]
            whole = clarica.enhance(samples, RATE)
            self.assertEqual(whole.dtype, samples.dtype)
            for result in (whole, streamed):
                assert_allclose((result.astype(float) - silence) / scale, EXPECTED, atol=error)

    def test_any_strides_serve_and_the_input_stays(self) -> None:
        planar = np.array([NOISY, NOISY[::-1]], np.float32)
        planar.flags.writeable = False
        assert_allclose(clarica.enhance(planar[1, ::-1], RATE), EXPECTED, atol=1e-5)
        whole = clarica.enhance(planar.T, RATE, link_channels=False)
        assert_allclose(whole[:, 0], EXPECTED, atol=1e-5)
        stream = clarica.Enhancer(RATE, 2, link_channels=False, block_size=160)
        self.assertEqual(stream.latency, 160)
        blocks = [stream.process(block) for block in np.split(planar.T, 100)]
        self.assertGreater(stream.voice_probability, 0.5)
        assert_array_equal(np.concatenate([*blocks, stream.flush()])[160:], whole)
        self.assertEqual(clarica.enhance(np.zeros((0, 2)), RATE).shape, (0, 2))

    def test_options_reach_the_enhancer(self) -> None:
        assert_allclose(clarica.enhance(NOISY, RATE, max_attenuation_db=0), NOISY, atol=1e-7)
        self.assertEqual(clarica.Enhancer(RATE, preset="light").max_attenuation_db, 18)
        own = clarica.enhance(NOISY, RATE, model=ROOT / "tests/data/version1.model")
        self.assertGreater(np.abs(own - EXPECTED).max(), 1e-3)

    def test_unsigned_samples_lose_nothing(self) -> None:
        for bits in (8, 16, 32, 64):
            samples = np.array([(1 << (bits - 1)) + n % 7 - 3 for n in range(99)], f"uint{bits}")
            assert_array_equal(clarica.enhance(samples, RATE, max_attenuation_db=0), samples)

    def test_bad_input_is_named(self) -> None:
        with self.assertRaisesRegex(ValueError, "samples.T"):
            clarica.enhance(np.zeros((2, 1000)), RATE)
        with self.assertRaisesRegex(TypeError, "complex"):
            clarica.enhance(np.zeros(9, complex), RATE)
        with self.assertRaisesRegex(ValueError, "8000 to 192000"):
            clarica.enhance(NOISY, 100)
        with self.assertRaisesRegex(ValueError, "choose from default"):
            clarica.enhance(NOISY, RATE, preset="loud")
        with self.assertRaisesRegex(clarica.ModelError, "not a clarica model"):
            clarica.Enhancer(RATE, model=__file__)
        with self.assertRaisesRegex(ValueError, "2 channel"):
            clarica.Enhancer(RATE, 2).process(NOISY)
        with self.assertRaisesRegex(ValueError, "0 to 120"):
            clarica.Enhancer(RATE).max_attenuation_db = -3

    def test_threads_may_share_a_stream(self) -> None:
        shared, alone = clarica.Enhancer(RATE), clarica.Enhancer(RATE)
        threads = [threading.Thread(target=shared.process, args=(NOISY,)) for _ in range(2)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
            alone.process(NOISY)
        assert_array_equal(shared.flush(), alone.flush())


if __name__ == "__main__":
    unittest.main()
