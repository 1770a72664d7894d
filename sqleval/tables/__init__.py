"""Results as tables, in text or HTML. Nothing here depends on the command line."""
