"""Vectorized card play: bitmasks, batches of deals and the rule-based play policy."""
