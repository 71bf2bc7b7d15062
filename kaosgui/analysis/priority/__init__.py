"""Which outliers look like drivers: `score` for all of a scan, and `evidence` for one."""
