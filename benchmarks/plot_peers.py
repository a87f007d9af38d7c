"""Draws quality against speed from the tables of the docs, so that each figure stands once.

Usage: python benchmarks/plot_peers.py (needs matplotlib)
"""

from pathlib import Path

from matplotlib import pyplot, ticker

DOCS = Path(__file__).resolve().parent.parent / "docs"
SETS = ("VoiceBank-DEMAND", "Everyday")
OURS = {"`Enhancer<>`": "default", "`StudioEnhancer`": "studio", "`LightEnhancer`": "light"}


def table(page: str, heading: str) -> list[list[str]]:
    """Return the rows of the first table under a heading."""
    section = (DOCS / page).read_text(encoding="utf-8").split(f"## {heading}\n")[1]
    lines = section[section.index("|") :].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip(" *") for cell in line.strip("|").split("|")] for line in lines]


def main() -> None:
    speeds = {row[0]: float(row[2]) for row in table("speed.md", "Streaming") if row[1] == "16 kHz"}
    speeds |= {row[0]: float(row[2]) for row in table("speed.md", "The peers")}
    figure, panels = pyplot.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    for panel, name in zip(panels, SETS, strict=True):
        for system, quality, *_ in table("results.md", name):
            pesq = float(quality)
            if system == "Unprocessed":
                panel.axhline(pesq, color="grey", linestyle=":", label="unprocessed")
            elif system in OURS:
                panel.plot(speeds[system], pesq, "o", color="C3", label="clarica, on a Zen 5")
            elif system in speeds:
                label = "peers, measured separately"
                panel.plot(speeds[system], pesq, "o", color="C0", fillstyle="none", label=label)
            if system in speeds:
                text = OURS.get(system, system.split(",")[0])
                place = (speeds[system], pesq)
                panel.annotate(text, place, (0, 6), textcoords="offset points", ha="center", size=9)
        panel.set(xscale="log", xlim=(0.015, 10), title=name, ylabel="PESQ")
        panel.set_xlabel("Speed, as a multiple of SpeexDSP")
        panel.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        panel.margins(y=0.12)
    handles, labels = panels[0].get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3)
    figure.savefig(DOCS / "images" / "quality-and-speed.png", dpi=100)


if __name__ == "__main__":
    main()
