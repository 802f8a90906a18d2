"""A layout's tree in arrays, which the full-tree solvers and the engine of layout games walk."""

from .positions import NONE as NONE
from .positions import Floats as Floats
from .positions import deal_weights as deal_weights
from .positions import hand_chances as hand_chances
from .positions import own_chances as own_chances
from .positions import payoffs_by_deal as payoffs_by_deal
from .tree import Model as Model
from .tree import Tree as Tree
from .tree import build as build
from .tree import model_of as model_of
from .tree import ranks as ranks
