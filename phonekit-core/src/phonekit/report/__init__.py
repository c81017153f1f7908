"""What a report asks of plugins and offers to callers. The page itself is the app's."""
