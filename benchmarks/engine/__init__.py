"""The CPU engine against op by op, on varied small graphs."""
