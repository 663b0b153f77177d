"""The Spades domain model: cards, rules, validation and scoring. Standard library only."""
