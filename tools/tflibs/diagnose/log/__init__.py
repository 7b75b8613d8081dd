"""Names the cause of a failure from its log, by the rules under `data/explain/`."""
