"""Turns results into Markdown tables and a figure."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from measure import GOAL_ESS, Result
from roster import OURS

Results = dict[str, dict[str, Result]]
"""By body, then by sampler."""
Figures = Callable[[Result], float]


def rate(result: Result) -> float:
    return result.ess_per_second


def seconds(result: Result) -> float:
    return result.seconds_to_goal


def samplers_of(results: Results) -> list[str]:
    return list(dict.fromkeys(name for row in results.values() for name in row))


def rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.10g}"


def cell(result: Result | None, figure: Figures) -> str:
    if result is None:
        return ""
    if result.problem:
        return result.problem.partition(":")[0]
    bound = ("< " if figure is rate else "> ") if result.too_slow else ""
    return bound + rounded(figure(result)) + (" †" if result.wrong_law else "")


def lead(row: dict[str, Result], figure: Figures) -> str:
    """How many times better we are than the best peer on the CPU."""
    figures = {name: figure(result) for name, result in row.items() if result.measured and "GPU" not in name}
    ours = figures.pop(OURS, None)
    if ours is None or not figures:
        return ""
    return rounded(ours / max(figures.values()) if figure is rate else min(figures.values()) / ours)


def table(results: Results, figure: Figures) -> str:
    names = samplers_of(results)
    rows = [["body", *names, "lead"], ["---", *["---:"] * (len(names) + 1)]]
    for body, row in results.items():
        rows.append([body, *(cell(row.get(name), figure) for name in names), lead(row, figure)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def plot(rates: Results, times: Results, path: Path) -> None:
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    names = list(dict.fromkeys(samplers_of(rates) + samplers_of(times)))
    bodies = list(dict.fromkeys([*rates, *times]))
    panels = (
        (rates, rate, "effective samples a second (further right is better)"),
        (times, seconds, f"seconds from file to {GOAL_ESS:,} effective samples (further left is better)"),
    )
    for axes, (results, value, label) in zip(figure.subplots(1, 2, sharey=True), panels, strict=True):
        for k, name in enumerate(names):
            found = {body: row[name] for body, row in results.items() if name in row and row[name].measured}
            points = [value(result) for result in found.values()], [bodies.index(body) for body in found]
            axes.scatter(*points, label=name, color=f"C{k}", marker="os^DvP*X"[k], s=55, alpha=0.85, zorder=2)
        axes.set(xscale="log", xlabel=label, ylim=(len(bodies) - 0.5, -0.5))
        axes.set_yticks(range(len(bodies)), bodies)
        axes.grid(color="0.9")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(names), frameon=False
    )
    figure.savefig(path, dpi=100)
