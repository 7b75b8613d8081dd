"""Programs for maintainers, which write tables of the rules. The package does not ship them."""
