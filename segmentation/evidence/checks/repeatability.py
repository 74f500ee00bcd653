"""Checks on whether the same segments would come back."""

from __future__ import annotations

import numpy as np

from segmentation.evidence.checks.finding import Answer, Case, not_applicable, passed, segments, warned
from segmentation.evidence.stability import CAVEAT, DISSOLVED, STABLE
from segmentation.features import SCALINGS
from segmentation.settings import MOST_RESTARTS
from segmentation.wording import count, listing, percent

# Above this ARI, searches differ only in rows on the borders.
SETTLED_ARI = 0.9
# WCSS within this share of each other are tied: a better one would not be a better segmentation.
TIED_WCSS = 1e-3
# One customer in five in another segment would change a campaign.
MANY_MOVED = 0.2
FEW_ROWS, SMALL_SHARE = 30, 0.02


def search_unsettled(case: Case) -> Answer:
    searches, restarts = case.searches, case.settings.restarts
    if searches is None:
        return not_applicable("Only k-means searches from random starts.")
    told = f"Independent searches of {count(restarts, 'restart')} agree with an ARI of {searches.ari:.2f}"
    if searches.wcss_spread > TIED_WCSS:
        return warned(
            f"{told}, and end up to {percent(searches.wcss_spread)} apart in WCSS, so a better fit may exist.",
            f"Raise the restarts to {min(max(50, 4 * restarts), MOST_RESTARTS)}, or choose a smaller k.",
        )
    if searches.ari < SETTLED_ARI:
        return warned(
            f"{told}, yet reach the same WCSS: several different cuts are tied.",
            "More restarts cannot settle a tie. Treat this cut as one of several, or try another k or method.",
        )
    return passed(f"{told}.")


def unstable_segment(case: Case) -> Answer:
    jaccard = case.resampling.jaccard
    weak = np.flatnonzero(jaccard < STABLE)
    if not len(weak):
        return passed(f"Every segment returns on resampling, with a Jaccard of {jaccard.min():.2f} or more. {CAVEAT}")
    verb = "dissolve" if jaccard[weak].max() <= DISSOLVED else "shift"
    return warned(
        f"{segments(weak)} {verb}{'s' * (len(weak) == 1)} when the customers are resampled "
        f"(Jaccard {listing(f'{value:.2f}' for value in jaccard[weak])}; stable is {STABLE} or more).",
        "Choose a k whose segments are all stable, or build no campaign on these alone.",
    )


def tiny_segment(case: Case) -> Answer:
    sizes, partition = case.partition.sizes, case.partition
    extreme = partition.labels[case.features.extreme[case.features.fitted]]
    outliers = np.bincount(extreme[extreme >= 0], minlength=partition.k) > sizes / 2
    small = (sizes < SMALL_SHARE * sizes.sum()) & ((sizes < FEW_ROWS) | (not case.natural))
    tiny = np.flatnonzero(small | outliers | (sizes < 3))
    if not len(tiny):
        return passed(f"The smallest segment holds {count(sizes.min(), 'customer')}.")
    return warned(
        f"{segments(tiny)} hold{'s' * (len(tiny) == 1)} only {listing(f'{size:,}' for size in sizes[tiny])} of "
        f"{sizes.sum():,} customers{', mostly with extreme values' if outliers.any() else ''}: too few to describe.",
        "Check those rows for errors. Then set outliers aside, use the log scaling or choose a smaller k.",
    )


def scaling_sensitive(case: Case) -> Answer:
    # Raw values are no reasonable rival, since they depend on each column's unit.
    moved = {name: effect.moved for name, effect in case.scalings.items() if name not in ("raw", case.features.scaling)}
    worst = max(moved, key=moved.__getitem__)
    told = f'Scaling by "{SCALINGS[worst].title}" would move {percent(moved[worst])} of customers to another segment'
    if case.natural:
        return passed(f"{told}, but the present segments follow gaps that no scaling changes.")
    if moved[worst] < MANY_MOVED:
        return passed(f"{told}, the most of any reasonable scaling.")
    return warned(
        f"{told}, so the scaling is part of the answer.",
        "Keep the scaling that matches how you compare customers, and state it with the results.",
    )
