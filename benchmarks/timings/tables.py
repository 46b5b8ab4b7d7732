"""Printing results as Markdown, each ratio beside its target."""


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str | float) -> None:
    print("|", " | ".join(cell if isinstance(cell, str) else figure(cell) for cell in cells), "|", flush=True)


def figure(value: float) -> str:
    """A count as it is, and a measurement to three digits."""
    if isinstance(value, int):
        return f"{value:,}"
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def at_least(value: float, target: float) -> str:
    return _verdict(value, f"≥ {figure(target)}", value >= target)


def at_most(value: float, target: float) -> str:
    return _verdict(value, f"≤ {figure(target)}", value <= target)


def _verdict(value: float, target: str, is_met: bool) -> str:
    return f"{figure(value)} (target {target}{'' if is_met else ', **missed**'})"
