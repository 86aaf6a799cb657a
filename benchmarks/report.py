"""Figures as Markdown tables and as JSON."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from math import ceil
from pathlib import Path

import psutil

Cell = str | float


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[Cell]]

    def markdown(self) -> str:
        rule = ["---" if isinstance(cell, str) else "--:" for cell in self.rows[0]]
        lines = (f"| {' | '.join(map(_shown, row))} |" for row in (self.columns, rule, *self.rows))
        return "\n".join([f"### {self.title}", "", *lines, ""])


@dataclass(frozen=True)
class Target:
    measure: str
    figure: float
    against: str
    baseline: float
    at_most: float  # times the baseline
    errors: int = 0

    def row(self) -> list[Cell]:
        ratio = self.figure / self.baseline
        verdict = f"no: {self.errors} errors" if self.errors else "yes" if ratio <= self.at_most else "no"
        return [self.measure, self.figure, self.against, self.baseline, ratio, self.at_most, verdict]


def targets_table(targets: list[Target]) -> Table:
    columns = ["Measure", "Figure", "Against", "Its figure", "Ratio", "At most", "Met"]
    return Table("Targets", columns, [target.row() for target in targets])


def machine_table() -> Table:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    processor = next((line.split(": ")[1] for line in lines if "model name" in line), platform.processor())
    packages = ("openai", "openai-agents", "pydantic-ai-slim", "langgraph", "langchain")
    rows: list[list[Cell]] = [
        ["Processor", f"{processor}, {psutil.cpu_count()} cores"],
        ["Memory", f"{psutil.virtual_memory().total / 2**30:.0f} GiB"],
        ["System", f"{platform.system()}, Python {platform.python_version()}"],
        ["Load average at the start", f"{psutil.getloadavg()[0]:.1f}"],
        ["Peers", ", ".join(f"{name} {version(name)}" for name in packages)],
    ]
    return Table("Machine", ["", ""], rows)


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank, so it is always a value that was seen."""
    ordered = sorted(values)
    return ordered[ceil(len(ordered) * percent / 100) - 1]


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if isinstance(cell, int) or cell >= 100 else f"{cell:.3g}"
