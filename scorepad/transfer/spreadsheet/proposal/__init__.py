"""The proposed mapping for a header, from its headings and a sample of its rows.

This is the only stage that guesses roles, and the user sees and can change all that it returns.
"""
