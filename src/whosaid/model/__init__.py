"""The values that every other part shares: segments, problems and limits."""
