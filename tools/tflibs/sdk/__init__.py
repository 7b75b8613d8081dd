"""The jobs of `build` and `run`: make an SDK without a workspace, and run models on its library."""
