#pragma once

#include "inandout/body.hpp"
#include "inandout/certify.hpp"
#include "inandout/error.hpp"
#include "inandout/files.hpp"
#include "inandout/long_runs.hpp"
#include "inandout/oracle.hpp"
#include "inandout/sample.hpp"
#include "inandout/volume.hpp"
