"""The speed targets, each with what was measured."""

from operator import ge, le
from typing import NamedTuple


class Target(NamedTuple):
    what: str
    found: float
    bound: float
    unit: str
    test: object = le

    @property
    def row(self):
        verdict = "met" if self.test(self.found, self.bound) else "**missed**"
        side = "at most" if self.test is le else "at least"
        return (
            self.what,
            f"{self.found:,.3g} {self.unit}" if self.found < 100 else f"{self.found:,.0f} {self.unit}",
            f"{side} {self.bound:,g} {self.unit}",
            verdict,
        )


def of_run(size, store, found, r):
    window, engine, place = found["window"], found["engine"], f"{size}, {store}"
    if size == "gdsc":
        yield Target(
            f"R's scan and rank over ours, {place}",
            (r["scan"] + r["rank"]) / engine["scan and rank"],
            100,
            "×",
            ge,
        )
        yield Target(
            f"The R script over `kaos search`, {place}", r["whole"] / found["command"]["search"], 20, "×", ge
        )
        yield Target(
            f"Priority's addition to a search, {place}",
            found["python"]["priority"] - found["python"]["search"],
            2,
            "s",
        )
    yield Target(f"Scan over np.sort, {place}", engine["scan"] / engine["sort"], 3, "×")
    if store == "sqlite":
        yield Target(
            f"Scan from memory over np.sort, {size}", engine["scan from memory"] / engine["sort"], 3, "×"
        )
        yield Target(
            f"Scan on one core over two, {size}", engine["scan on one core"] / engine["scan"], 1, "×", ge
        )
    if size in ("gdsc", "depmap", "tcga"):
        allowance = 3 if size == "tcga" else 1
        yield Target(
            f"Moved filter, {place}",
            1000 * max(window["moved filter"], window["moved filter, near 0"]),
            100 * allowance,
            "ms",
        )
        yield Target(f"Row click, {place}", 1000 * window["row click"], 50 * allowance, "ms")
    step = max(found["stall"], key=found["stall"].get)
    yield Target(f"Longest stall ({step}), {place}", 1000 * found["stall"][step], 50, "ms")
    yield Target(f"Cancel, {place}", window["cancel"], 0.5, "s")
    if size == "depmap":
        yield Target(f"Start until the window shows, {place}", window["start: window"], 1, "s")
        yield Target(f"Start until results show, {place}", window["start: results"], 2.5, "s")
    if size == "tcga":
        for feature in ("import", "search"):
            yield Target(f"Peak memory of {feature}, {place}", found["memory"][feature], 1000, "MB")
        if store == "sqlite":
            what = f"Uncapped rank of {found['candidates']:,} points over a tenth of them"
            yield Target(what, engine["rank all"] / engine["rank a tenth"], 12, "×")


def of_the_rest(found):
    for axis, ratios in found["growth"].items():
        step = max(ratios, key=ratios.get)
        yield Target(f"Ten times the {axis}, worst step ({step})", ratios[step], 12, "×")
    for orientation, (seconds, megabytes, pandas) in found["pandas"].items():
        yield Target(f"`kaos import` over pandas.read_csv, depmap, {orientation}", seconds / pandas, 1.5, "×")
        yield Target(f"Peak memory of that import, {orientation}", megabytes, 1000, "MB")
    papers = found["papers"]
    yield Target("COPA pairs, Singh 2002", papers["pairs"], 0.1, "s")
    yield Target("1,000 shuffles, Singh 2002", papers["shuffles"], 3, "s")
    yield Target("Peak memory of COPA, 20,000 × 1,000, every gene paired", found["copa memory"], 1000, "MB")
    yield Target("16 combinations, Tomlins 2007", papers["combinations"], 5, "s")
    yield Target("The whole simulation", papers["simulation"], 10, "s")
    yield Target("A frame of a 2,000 × 1,000 heat map being panned", 1000 * papers["pan"], 33, "ms")
