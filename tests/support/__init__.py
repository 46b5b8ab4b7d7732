"""Real engines to test on, and a proxy that makes them misbehave."""
