# Certified samples, and bodies known by membership alone.
target_sources(inandout_engine PRIVATE
  certify/certify.cpp certify/chains.cpp certify/plan.cpp certify/radii.cpp
  oracle/charted.cpp oracle/intersection.cpp oracle/oracle.cpp oracle/rounding.cpp oracle/sandwich.cpp)
