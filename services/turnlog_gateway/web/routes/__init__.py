"""The routes. Each names its `cost`.

`takes` names a route's body and `media` its answer, for the OpenAPI document.
"""
