"""Checks that every C++ block in the docs is an excerpt of a file that the build compiles.

The line `<!-- from: path -->` stands before the fence. Blocks in other languages may have one too.
An excerpt is a run of whole lines, and may drop the indentation that they share.
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(
    r"^(?:<!-- from: (?P<source>\S+) -->\n+)? *```(?P<language>\S*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


def is_excerpt(code: str, source: Path) -> bool:
    lines = source.read_text(encoding="utf-8").splitlines(keepends=True)
    length = code.count("\n")
    runs = ("".join(lines[start : start + length]) for start in range(len(lines)))
    return length > 0 and textwrap.dedent(code) in map(textwrap.dedent, runs)


def faults(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        source = block["source"]
        if source is None:
            if block["language"].lower() in ("cpp", "c++", "cxx"):
                yield f"{page}:{line}: C++ without a <!-- from: path --> line"
        elif not Path(source).is_file():
            yield f"{page}:{line}: there is no {source}"
        elif not is_excerpt(block["code"], Path(source)):
            yield f"{page}:{line}: not an excerpt of {source}"


def main() -> int:
    pages = sorted([*Path().glob("*.md"), *Path("docs").rglob("*.md")])
    found = [fault for page in pages for fault in faults(page)]
    print("\n".join(found) or f"The snippets of {len(pages)} pages match their sources")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
