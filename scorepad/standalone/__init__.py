"""The standalone edition: its builder, and the part that runs in the browser under Pyodide."""
