"""Many matches, reports and benchmarks."""
