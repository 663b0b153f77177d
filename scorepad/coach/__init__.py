"""Bid advice: the count, Monte Carlo simulation of a hand, and explanations."""
