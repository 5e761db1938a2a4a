from support.postgres import postgres  # noqa: F401
from support.scripted_facts import scripted_facts  # noqa: F401
from support.temporal import temporal  # noqa: F401
