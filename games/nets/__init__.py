"""The net that scores a game's moves, and the record of play from which it is trained."""

from .experience import Experience as Experience
from .experience import add_decision as add_decision
from .experience import decisions_in as decisions_in
from .experience import empty_experience as empty_experience
from .net import WIDTH as WIDTH
from .net import Activations as Activations
from .net import Decisions as Decisions
from .net import Floats as Floats
from .net import Layers as Layers
from .net import activations_for as activations_for
from .net import add_product as add_product
from .net import forward as forward
from .net import layers_of as layers_of
from .net import move_chances as move_chances
from .net import pick as pick
from .net import softmax as softmax
from .net import weight_count as weight_count
