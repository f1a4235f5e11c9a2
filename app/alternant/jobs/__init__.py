"""Long work, as durable workflows in worker processes."""
