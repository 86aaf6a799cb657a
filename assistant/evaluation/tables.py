"""The reports as text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def scenario_tables(report: Mapping[str, Any]) -> str:
    failures = [
        f"{trial['scenario']}, turn {fault['turn']}, {_spaced(fault['kind'])}: {fault['fault']}"
        for trial in report["trials"]
        for fault in trial["faults"]
    ]
    rates = [
        (name, each["scenarios"], each["failed_runs"], f"{each['pass_1']:.1%}", f"{each['pass_k']:.1%}")
        for name, each in _by_language(report)
    ]
    scores = [
        (_spaced(kind), _share(each["passed"], each["checks"])) for kind, each in report["scores"].items()
    ]
    confusion = [
        (expected, _share(called.get(expected, 0), sum(called.values())), _listed(called, but=expected))
        for expected, called in report["tool_confusion"].items()
    ]
    cost = {**report["cost"], "model_failures": _listed(report["cost"]["model_failures"]) or 0}
    tables = [
        "\n".join(dict.fromkeys(failures)),
        _table(("Expected tool", "Called", "Called instead"), confusion),
        _table(("Cost", ""), [(_spaced(name), value) for name, value in cost.items()]),
        _table(("Checks", "Passed"), scores),
        _table(("Faults", "Count"), [(_spaced(kind), count) for kind, count in report["counts"].items()]),
        _table(("Language", "Scenarios", "Failed runs", "pass^1", f"pass^k (k={report['k']})"), rates),
    ]
    return "\n\n".join(filter(None, tables))


def message_table(report: Mapping[str, Any]) -> str:
    rows = [
        (
            name,
            *(_share(each[verdict], each["messages"]) for verdict in ("hits", "wrong", "unsure")),
            _share(each["refunds_started"], each["never_refund"]),
        )
        for name, each in _by_language(report)
    ]
    return _table(("Language", "Hits", "Wrong", "Unsure", "never_refund that start one"), rows)


def _by_language(report: Mapping[str, Any]) -> list[tuple[str, Mapping[str, Any]]]:
    return [*report["languages"].items(), ("all", report)]


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def _listed(counts: Mapping[str, int], but: str | None = None) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items() if name != but)


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
