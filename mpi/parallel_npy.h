// Forwarding header: users' programs include this path.
#pragma once

#include "transform/parallel_npy.h"
