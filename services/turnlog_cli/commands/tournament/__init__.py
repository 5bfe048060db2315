"""The actions of `turnlog tournament`."""
