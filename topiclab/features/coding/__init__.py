"""People's checks of posts, in emotions or in categories of their own, and what is learned from them."""
