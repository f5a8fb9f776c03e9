"""Names and glossary entries that a language model of the user's own proposes."""
