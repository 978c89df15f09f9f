// Forwarding header: users' programs include this path.
#pragma once

#include "bench/harness/case.h"
