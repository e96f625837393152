#pragma once

#include <stdexcept>

namespace inandout {

/// The base of everything that the library throws; itself a fault of the machine, such as a full disk.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file, body or option that cannot be used. The message names the cause and the place.
struct InputError : Error {
  using Error::Error;
};

/// The work did not converge within its limit, so there is no result.
struct NotConverged : Error {
  using Error::Error;
};

/// `Control::should_stop` asked for a stop.
struct Interrupted : Error {
  Interrupted() : Error("interrupted") {}
};

}  // namespace inandout
