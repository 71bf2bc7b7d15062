"""`kaos compare` and `kaos simulate`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from functools import partial

from kaosgui.cli.common import Runner, progress_line
from kaosgui.cli.criteria_flags import add_criteria, flag, flag_options
from kaosgui.cli.listing import add_listing_output, output_listing, run_lister
from kaosgui.workflows.comparison.ranks import rank_listing
from kaosgui.workflows.comparison.simulation import simulation_listing
from kaosgui.workflows.criteria import Criteria, declared, in_sections


def compare_command(parser: ArgumentParser) -> Runner:
    add_criteria(parser, [*in_sections("cohort", "classes", "genes"), "gene", "percentile"])
    add_listing_output(parser)
    return partial(run_lister, rank_listing)


def simulate_command(parser: ArgumentParser) -> Runner:
    names = in_sections("trials")
    for name in names:
        criterion = declared()[name]
        parser.add_argument(flag(criterion), dest=name, default=SUPPRESS, **flag_options(criterion))
    add_listing_output(parser)

    def run(options: Namespace) -> None:
        criteria = Criteria().changed(**{name: getattr(options, name) for name in names if name in options})
        with progress_line("Simulating") as progress:
            listing = simulation_listing(criteria.trials, progress)
        output_listing(listing, options)

    return run
