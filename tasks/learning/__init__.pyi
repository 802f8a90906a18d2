from .progress import weights_in as weights_in
from .request import TrainingBudget as TrainingBudget, TrainRequest as TrainRequest
from .request import training_of as training_of, usual_budget as usual_budget
from .tables import learning_of as learning_of
from .training_first import WeightsToPlay as WeightsToPlay
