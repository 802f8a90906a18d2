from .advice import advice_against as advice_against, advice_on as advice_on
from .counters import LiarsDiceExploiting as LiarsDiceExploiting
from .judging import judged as judged
from .searcher import search_the_round as search_the_round
