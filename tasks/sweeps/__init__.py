"""From a sweep file, or keys typed at a prompt, to configurations and budgets. All private."""
