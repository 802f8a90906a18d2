"""What a worker runs, and the plan that cuts a sweep into it. All private."""
