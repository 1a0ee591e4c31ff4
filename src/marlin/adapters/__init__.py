"""Perfect opponents for other people's environments. Each lives in the module named after its host.

- `marlin.adapters.kaggle.KaggleAgent`
- `marlin.adapters.pettingzoo.PettingZooAgent`
- `marlin.adapters.openspiel.OpenSpielBot`
"""

from marlin.adapters._opponent import Opponent
from marlin.system.public import publish

__all__ = ["Opponent"]
publish(__name__)
