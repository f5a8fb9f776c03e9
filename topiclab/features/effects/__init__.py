"""How labels differ between groups of posts, and how an outcome differs between labels. docs/methods.md"""
