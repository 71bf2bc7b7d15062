"""The methods that KAOS was compared with: their ranks, and the paper's simulation."""
