"""The tabs of the up and down workspace, and the headings of their tables."""

from kaosgui.gui.common.listing_page import Page
from kaosgui.gui.common.table_model import Heading
from kaosgui.workflows.mcopa.features import (
    outlier_features,
    removed_features,
    single_calls,
    suppressor_candidates,
)
from kaosgui.workflows.mcopa.pathways import pooled_pathways, sample_pathways
from kaosgui.workflows.mcopa.preparation import preparation_report
from kaosgui.workflows.mcopa.tumours import outlier_profile, shared_outliers, tumour_lists

_NAMES = {"gene": Heading("Gene"), "feature": Heading("Feature")}
_FEATURES = {
    **_NAMES,
    "direction": Heading("Direction"),
    "tumours": Heading("Tumours", "The chosen tumours that lie past the fence."),
    "other_tumours": Heading("Elsewhere", "The other tumours that lie past it."),
    "extreme_z": Heading("Extreme z", "The robust z of the farthest of them."),
    "fold": Heading("Fold", "The tumours' percentile of z over the normals', without its sign.", ",.1f"),
    "samples": Heading("Samples", "The farthest first."),
}
_PERCENTILES = ("tumour_percentile", "normal_percentile")
_CALLS = {
    **_NAMES,
    "sample": Heading("Sample"),
    "subtype": Heading("Subtype"),
    "call": Heading("Call", "1 is up, and -1 down."),
    "z": Heading("Robust z"),
    "fence": Heading("Fence", "In robust z."),
}
_SAMPLES = {
    "sample": Heading("Sample"),
    "subtype": Heading("Subtype"),
    "up": Heading("Up", "Features above the upper fence."),
    "down": Heading("Down", "Features below the lower fence."),
    "up_genes": Heading("Genes up", "The farthest first."),
    "down_genes": Heading("Genes down", "The farthest first."),
}
_SHARING = {
    "tumours": Heading("Tumours", "The features of this row are outliers in exactly this many."),
    "up": Heading("Up"),
    "down": Heading("Down"),
    "share": Heading("Share", "Of all the outlier features.", ".1%"),
    "genes": Heading("Genes"),
}
_PATHWAY = {"pathway": Heading("Pathway"), "size": Heading("Size", "Its genes that the dataset measures.")}
_POOLED = {
    **_PATHWAY,
    "overlap": Heading("Outliers", "Its genes that are outliers in some chosen tumour."),
    "expected": Heading("By chance", "How many a random list of as many genes would hold.", ".1f"),
    "p": Heading("p", "One-sided hypergeometric test.", ".2g"),
    "fdr": Heading("FDR", "Benjamini-Hochberg, over all the pathways tested.", ".2g"),
    "tumours": Heading("Tumours", "How many have an outlier in the pathway."),
    "genes": Heading("Genes"),
    "samples": Heading("Samples", "Those with most of its genes first."),
}
_BY_SAMPLE = {
    **_PATHWAY,
    "enriched_in": Heading("Enriched in", "How many tumours reach the threshold."),
    "best": Heading("Best", "The smallest value in the row.", ".2g"),
}
_PREPARATION = {"action": Heading("Action"), **_NAMES, "sample": Heading("Sample"), "value": Heading("Value")}

PAGES = {
    "Genes": Page(outlier_features, _FEATURES, hidden=_PERCENTILES, own_criteria=("calls", "gene")),
    "Calls": Page(single_calls, _CALLS, own_criteria=("calls", "gene", "columns")),
    "Samples": Page(tumour_lists, _SAMPLES, own_criteria=("calls", "columns")),
    "Profile": Page(outlier_profile, _NAMES, own_criteria=("calls", "gene"), split=(1, 3)),
    "Sharing": Page(shared_outliers, _SHARING, own_criteria=("calls",), split=(1, 1), side_by_side=True),
    "Pathways": Page(pooled_pathways, _POOLED, own_criteria=("calls", "pathway_file")),
    "Pathways by sample": Page(
        sample_pathways,
        _BY_SAMPLE,
        own_criteria=("calls", "pathway_file", "pathway_measure", "pathway_threshold"),
        split=(1, 3),
        other_numbers=".2g",
    ),
    "Suppressors": Page(
        suppressor_candidates,
        _FEATURES,
        hidden=(*_PERCENTILES, "direction"),
        own_criteria=("suppressor_set",),
    ),
    "Gaps": Page(preparation_report, _PREPARATION),
    "Fold rule": Page(removed_features, _FEATURES, hidden=_PERCENTILES, own_criteria=("calls", "gene")),
}
