"""The site: pages and a REST API that parse, call and present."""
