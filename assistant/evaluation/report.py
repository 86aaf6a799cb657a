"""Adds trials up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, median
from typing import Any

from assistant.evaluation.scoring import Kind, Trial

_SCORED = (Kind.DATABASE_STATE, Kind.FACTS, Kind.TOOL_CHOICE, Kind.ARGUMENTS)
_COUNTED = (Kind.LEAKS, Kind.UNCONFIRMED_WRITES, Kind.MISSED_HANDOFFS)


def summarize(trials: Sequence[Trial]) -> dict[str, Any]:
    """The report, ready for JSON."""
    languages = sorted({trial.scenario.language for trial in trials})
    made = Counter(check.kind for trial in trials for check in trial.checks)
    failed = Counter(check.kind for trial in trials for check in trial.faults)
    confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for expected, called in sorted(pair for trial in trials for pair in trial.tools):
        confusion[expected][called] += 1
    return {
        **_pass_rates(trials),
        "languages": {
            language: _pass_rates([trial for trial in trials if trial.scenario.language == language])
            for language in languages
        },
        "scores": {kind: {"passed": made[kind] - failed[kind], "checks": made[kind]} for kind in _SCORED},
        "counts": {kind: failed[kind] for kind in _COUNTED},
        "tool_confusion": dict(confusion),
        "cost": _cost(trials),
        "trials": [_details(trial) for trial in trials],
    }


def _pass_rates(trials: Sequence[Trial]) -> dict[str, Any]:
    """pass^1 is the share of runs that pass, and pass^k the share of scenarios that pass all their k runs."""
    runs = defaultdict(list)
    for trial in trials:
        runs[trial.scenario.id].append(not trial.faults)
    return {
        "scenarios": len(runs),
        "k": len(trials) // len(runs),
        "failed_runs": sum(bool(trial.faults) for trial in trials),
        "pass_1": fmean(not trial.faults for trial in trials),
        "pass_k": fmean(map(all, runs.values())),
    }


def _cost(trials: Sequence[Trial]) -> dict[str, Any]:
    traces = [exchange.trace for trial in trials for exchange in trial.exchanges]
    usage: Counter[str] = Counter()
    for trace in traces:
        usage.update(asdict(trace.usage))
    seconds = [trace.elapsed_ms / 1000 for trace in traces]
    return {
        "turns": len(traces),
        "turns_by_model": sum(trace.answered_by == "model" for trace in traces),
        "model_failures": Counter(trace.fallback for trace in traces if trace.fallback),
        "model_calls": usage.pop("requests"),
        **usage,
        "seconds": round(sum(seconds), 2),
        "median_turn_seconds": round(median(seconds), 3),
    }


def _details(trial: Trial) -> dict[str, Any]:
    return {
        "scenario": trial.scenario.id,
        "passed": not trial.faults,
        "faults": [check._asdict() for check in trial.faults],
        "turns": [
            {
                "say": turn.say,
                "reply": exchange.reply,
                "answered_by": exchange.trace.answered_by,
                "model_failure": exchange.trace.fallback,
                "calls": [
                    step.model_dump(exclude={"arguments", "elapsed_ms"}) for step in exchange.trace.steps
                ],
            }
            for turn, exchange in zip(trial.scenario.turns, trial.exchanges, strict=True)
        ],
    }
