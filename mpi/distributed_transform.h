// Forwarding header: users' programs include this path.
#pragma once

#include "transform/distributed_transform.h"
