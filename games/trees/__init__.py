"""A layout's tree in arrays, which the full-tree solvers and the engine of layout games walk."""

from .positions import NONE as NONE, Floats as Floats, deal_weights as deal_weights
from .positions import hand_chances as hand_chances, own_chances as own_chances
from .positions import payoffs_by_deal as payoffs_by_deal
from .tree import Model as Model, Tree as Tree, build as build, model_of as model_of, ranks as ranks
