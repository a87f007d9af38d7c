"""Runs clang-tidy on all the C++ in the tree. Usage: tidy.py BUILD_DIR [INCLUDE_DIR...]

Nearly all of clang-tidy's time goes on walking Eigen, once for each translation unit. So related
files are joined into one unit, and their private names must differ.
"""

import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A file joins the unit of the first of these folders that holds it.
UNITS = {
    "examples/cli": "cli",
    "examples/engine": "cli",
    "examples": "library",
    "benchmarks": "library",
    "tests/cli": "cli",
    "tests/c": "cli",
    "tests": "library",
}

# Only Clang warns of these in doctest, so the flags of a build with GCC lack them.
DOCTEST_WARNINGS = Path("tests/doctest_warnings.rsp")

# A main needs no return, unless renamed. This holds from each main to the end of its file.
NO_RETURN_NEEDED = r"""_Pragma("clang diagnostic ignored \"-Wreturn-type\"")"""


def sources_by_unit() -> dict[str, list[Path]]:
    """The headers go with the small programs, so that none is missed for want of a user."""
    headers = sorted(Path("include").rglob("*.h*"))
    units = {"library": [header for header in headers if header.parent.name != "generated"]}
    for source in sorted({path for folder in UNITS for path in Path(folder).rglob("*.cpp")}):
        name = next(name for folder, name in UNITS.items() if source.is_relative_to(folder))
        units.setdefault(name, []).append(source)
    return units


def build_flags(build: Path) -> list[str]:
    """Every include path, definition and warning that any target of the build has."""
    flags: dict[str, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        for word in shlex.split(entry["command"].replace("-isystem ", "-isystem")):
            if re.match("-I|-D|-isystem|-W", word) and word != "-DNDEBUG":
                flags.setdefault(word.partition("=")[0], word)
    return list(flags.values())


def small_models(build: Path) -> Path:
    """Stand-ins for the generated headers, whose every byte each check would visit."""
    root = build / "tidy_include"
    for header in Path("include").rglob("generated/*.hpp"):
        stand_in = root / header.relative_to("include")
        stand_in.parent.mkdir(parents=True, exist_ok=True)
        text = f"#pragma once\ninline constexpr unsigned char {header.stem}[1]{{}};\n"
        stand_in.write_text(text, encoding="utf-8")
    return root


def joined(sources: list[Path]) -> str:
    return "".join(
        "#pragma clang diagnostic push\n"
        f"#define main {NO_RETURN_NEEDED} main_{index}  // NOLINT\n"
        f'#include "{source.resolve()}"  // NOLINT\n'
        "#undef main\n"
        "#pragma clang diagnostic pop\n"
        for index, source in enumerate(sources)
    )


def passes(unit: Path, sources: list[Path], flags: list[str]) -> bool:
    unit.write_text(joined(sources), encoding="utf-8")
    command = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy", str(unit), "--", *flags]
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    report = result.stdout + result.stderr if result.returncode else "clean"
    print(f"{unit.stem}, {len(sources)} files: {report}", flush=True)
    return result.returncode == 0


def main() -> int:
    build, *includes = sys.argv[1:]
    flags = ["-std=c++23", f"-I{small_models(Path(build))}", *build_flags(Path(build))]
    flags += ["-Werror", *DOCTEST_WARNINGS.read_text(encoding="utf-8").split()]
    flags += [f"-isystem{folder}" for folder in includes]
    units = sources_by_unit()
    with ThreadPoolExecutor(2) as pool:
        runs = [
            pool.submit(passes, Path(build, f"tidy_{name}.cpp"), units[name], flags)
            for name in units
        ]
    return 0 if all(run.result() for run in runs) else 1


if __name__ == "__main__":
    sys.exit(main())
