from .episodes import among_rivals as among_rivals, whole_tables as whole_tables
from .one_seat import OneSeatEnv as OneSeatEnv
from .whole_table import WholeTableEnv as WholeTableEnv
