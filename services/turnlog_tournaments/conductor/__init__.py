"""The client of the bus that plays tournaments out, and gathers their bundles."""
