from .flow_calls import call_flow as call_flow
from .flow_runs import SchedulerParameter as SchedulerParameter, SweepParameter as SweepParameter
from .flow_runs import cancelled as cancelled, keep_addresses_from as keep_addresses_from
from .flow_runs import open_run_on_dask as open_run_on_dask, publish_tables as publish_tables
from .launchers import CallersSweep as CallersSweep, Launcher as Launcher
from .prefect_server import PrefectServer as PrefectServer, own_server as own_server
from .prefect_server import users_server as users_server, without_retries as without_retries
from .prefect_settings import talking_to as talking_to, users_settings as users_settings
