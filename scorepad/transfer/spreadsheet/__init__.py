"""Score sheets: reading any group's layout through one column mapping, and the CSV export.

The reading stages are tables or workbooks, proposal, mapping, rows, splitting, sides, hands
and reader.
"""
