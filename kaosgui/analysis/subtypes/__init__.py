"""Do outlier genes split tumours into subtypes? The evaluation in Wang et al. 2012, J Clin Bioinforma 2:22.

The stages: `prepare`, `selection.Selector`, `points.read_points`, then `clustering.cluster` or
`hierarchical.dendrogram`. `combinations.compare` runs every selection with every clustering.
"""
