"""Says where the bytes of a lean library, or of a program linked with one, come from."""
