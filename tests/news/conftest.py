from tests.online.conftest import ada, bo, cluster, process  # noqa: F401
from tests.server.web.conftest import closing, serve  # noqa: F401
