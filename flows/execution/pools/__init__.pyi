from .child_cluster import ChildCluster as ChildCluster, open_child_cluster as open_child_cluster
from .cluster_choice import ClusterChoice as ClusterChoice
from .cluster_file import read_cluster_file as read_cluster_file
from .dask_client import address_of as address_of, connected as connected
from .dask_pool import open_dask_pool as open_dask_pool
from .dask_workers import least_memory as least_memory
from .passwords import Password as Password, new_password as new_password
from .pool import Pool as Pool, threads as threads
from .quota import cores as cores, local_workers as local_workers, memory_here as memory_here
from .quota import usable_share as usable_share
