"""One module per page. Each gives a `router`, and `TABS` or `TOOLS` to be linked from the navigation."""
