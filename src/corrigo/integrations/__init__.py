"""A guard inside an agent framework. Each module imports its framework, which the user has and we do not install."""
