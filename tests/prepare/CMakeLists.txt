inandout_test(prepare
  SOURCES
    hull_test.cpp invariance_test.cpp objective_test.cpp repair_test.cpp rounding_test.cpp rows_test.cpp
    saved_body_test.cpp shape_target_test.cpp stage_test.cpp support.cpp
  USES inandout_prepare)
