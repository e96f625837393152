find_package(highs REQUIRED)

inandout_library(prepare
  SOURCES
    allowance.cpp basis_search.cpp body.cpp centre.cpp default_bound.cpp double_double.cpp dual_simplex.cpp
    ellipsoid.cpp explain.cpp factorisations.cpp frame.cpp half_spaces.cpp highs.cpp hull.cpp hull_equalities.cpp
    hull_optimum.cpp hull_search.cpp hull_widen.cpp hybrid_matrix.cpp inequality_form.cpp interior.cpp matrix.cpp
    memory.cpp nearest_point.cpp objective.cpp preparation.cpp quantities.cpp redundancy.cpp region.cpp repair.cpp
    saved_body.cpp sieve.cpp sparse_column_space.cpp sparse_frame.cpp sparse_region.cpp tableau.cpp tableau_panel.cpp
    ../targets/rounding.cpp ../targets/target.cpp ../targets/exponential/exponential.cpp ../targets/gaussian/gaussian.cpp
  USES inandout_common inandout_formats inandout::eigen ZLIB::ZLIB)
target_link_libraries(inandout_prepare PRIVATE highs::highs)
# The arithmetic of double_double.hpp relies on each operation being rounded as written.
target_compile_options(inandout_prepare PRIVATE -ffp-contract=off)
target_sources(inandout_prepare INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/blas_startup.cpp>")
