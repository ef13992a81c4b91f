"""Renders what `metrics.alignment` finds, for `whosaid show`: on a terminal or as a page."""
