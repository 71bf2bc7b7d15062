"""COPA: pairs of genes that are outliers in different tumours.

MacDonald and Ghosh 2006, Bioinformatics 22:2950.

The stages, each of which reruns only when its own parameters or an earlier stage's move:
`robust_z`, `outliers.mark_outliers`, `pairs.find_pairs`, then `Pairs.top`, `Pairs.partners` or
`permutation.permutation_test`. `explain.explain` tells why a gene and sample are in no pair.
"""
