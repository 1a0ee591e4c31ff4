import json, os
from array import array
def load_weights(geometry):
    return array("q", json.load(open(os.path.join(os.path.dirname(__file__), "weights.json"))))
