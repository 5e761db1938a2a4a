from support.scripted_facts import scripted_facts  # noqa: F401
