from .checks import check_configuration as check_configuration
from .checks import configurations_to_check as configurations_to_check
from .sources import Plugin as Plugin
