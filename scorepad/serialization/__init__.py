"""Conversion between the domain dataclasses and JSON."""
