// Much CUDA code includes this without needing it. The host layer has none of the driver's functions.
#pragma once
