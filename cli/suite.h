// Forwarding header: users' programs include this path.
#pragma once

#include "flags/suite.h"
