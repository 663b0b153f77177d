"""Import and export of games as JSON and spreadsheets."""
