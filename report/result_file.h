// Forwarding header: users' programs include this path.
#pragma once

#include "results/result_file.h"
