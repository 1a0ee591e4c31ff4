"""Perfect opponents for other people's environments. Each lives in the module named after its host.

- `marlin.adapters.kaggle.KaggleAgent`
- `marlin.adapters.pettingzoo.PettingZooAgent`
- `marlin.adapters.openspiel.OpenSpielBot`
"""
