import sys
from types import ModuleType

import pytest

from topiclab.bundled import APP_FOLDER


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two worker processes on this machine, with a workspace that is not the test's. A dead one is started again."""
    distributed = pytest.importorskip("distributed")
    # Dask would close a worker for good if it is away, after a second death, 15 seconds after its first.
    patient = pytest.importorskip("dask").config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    with patient, pytest.MonkeyPatch.context() as patch:
        # A worker starts by running __main__, where Streamlit's tests leave their last page.
        patch.setitem(sys.modules, "__main__", ModuleType("__main__"))
        with distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "allowed_failures": 1},
            local_directory=str(tmp_path_factory.mktemp("workers")),
            env={"TOPICLAB_HOME": str(tmp_path_factory.mktemp("elsewhere")), "PYTHONPATH": str(APP_FOLDER)},
            silence_logs=60,
            death_timeout=300,
        ) as cluster:
            yield cluster
            cluster.wait_for_workers(2, 120)  # so that none is still starting when the cluster closes
