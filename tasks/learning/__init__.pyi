from .progress import TRAININGS as TRAININGS
from .progress import weights_in as weights_in
from .request import TrainingBudget as TrainingBudget
from .request import TrainRequest as TrainRequest
from .request import training_of as training_of
from .request import usual_budget as usual_budget
from .tables import learning_of as learning_of
from .training_first import WeightsToPlay as WeightsToPlay
