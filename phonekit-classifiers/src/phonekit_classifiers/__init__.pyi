from .hmm.gaussians import Mixtures as Mixtures
from .hmm.gaussians import Scorer as Scorer
from .hmm.topology import left_to_right as left_to_right
from .items.boundary_frames import BOUNDARY as BOUNDARY
from .items.boundary_frames import BoundaryFrames as BoundaryFrames
from .items.segments import NOT_A_WORD as NOT_A_WORD
from .metrics.network_fit import OutputUnits as OutputUnits
from .metrics.r_value import r_value as r_value
