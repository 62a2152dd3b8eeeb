"""The names by which a question reads a sample or a fit. docs/scenarios.md lists them for authors."""
