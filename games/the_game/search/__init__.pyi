from .advice import advice_on as advice_on, judged as judged
from .searcher import play_by_searching as play_by_searching
from .searcher import play_by_searching_deeply as play_by_searching_deeply
from .searcher import play_by_searching_with_signals as play_by_searching_with_signals
from .searcher import signal_as_a_counter as signal_as_a_counter
