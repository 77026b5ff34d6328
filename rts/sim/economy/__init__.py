"""Credits, supply, gathering, construction and production."""
