"""The figures of the methods that KAOS was compared with."""
