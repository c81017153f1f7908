"""The base class of each kind of component: the protocols where plugins meet."""
