inandout_test(prepare
  SOURCES
    factorisations_test.cpp hull_test.cpp hybrid_matrix_test.cpp invariance_test.cpp objective_test.cpp
    redundancy_test.cpp repair_test.cpp rounding_test.cpp saved_body_test.cpp shape_target_test.cpp
    sparse_form_test.cpp support.cpp
  USES inandout_prepare)
