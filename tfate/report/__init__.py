"""A self-contained HTML report on extracted aspects."""
