"""Who may connect, the classroom, and the queue of jobs."""
