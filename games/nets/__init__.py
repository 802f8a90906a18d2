"""The net that scores a game's moves, and the record of play from which it is trained."""

from .experience import Experience as Experience, add_decision as add_decision
from .experience import decisions_in as decisions_in, empty_experience as empty_experience
from .net import WIDTH as WIDTH, Activations as Activations, Decisions as Decisions
from .net import Floats as Floats, Layers as Layers, activations_for as activations_for
from .net import add_product as add_product, forward as forward, layers_of as layers_of
from .net import move_chances as move_chances, pick as pick, softmax as softmax
from .net import weight_count as weight_count
