"""Find, check and model syntactic alternations in a corpus."""
