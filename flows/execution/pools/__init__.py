"""Where work is done: in threads, or on a Dask cluster."""

from .cluster_choice import ClusterChoice as ClusterChoice
from .dask_client import address_of as address_of
from .dask_client import connected as connected
from .dask_pool import open_dask_pool as open_dask_pool
from .dask_workers import least_memory as least_memory
from .local_dask_cluster import ChildCluster as ChildCluster
from .local_dask_cluster import local_cluster as local_cluster
from .pool import Pool as Pool
from .pool import threads as threads
from .quota import cores as cores
from .quota import local_workers as local_workers
from .quota import memory_here as memory_here
from .quota import usable_share as usable_share
