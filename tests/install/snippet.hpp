// What the manual's C++ snippets take for granted.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <inandout/inandout.hpp>

class Snippet : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "inandout-docs-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    std::filesystem::current_path(folder_);
    std::ofstream("model.xml") << R"(<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level2" level="2" version="1"><model id="m"><listOfReactions>
<reaction id="v"><kineticLaw><listOfParameters>
<parameter id="LOWER_BOUND" value="-1"/><parameter id="UPPER_BOUND" value="2"/>
</listOfParameters></kineticLaw></reaction>
</listOfReactions></model></sbml>)";
  }
  void TearDown() override {
    std::filesystem::current_path(first_folder_);
    std::filesystem::remove_all(folder_);
  }

  static inandout::Polytope unit_square() {
    inandout::Polytope square;
    square.variables = {{"x", 0, 1}, {"y", 0, 1}};
    return square;
  }

  const inandout::Polytope weights = unit_square();
  const inandout::Body body{weights};
  const std::vector<double> centre{0.5, 0.5};
  const std::vector<double> zeros{0, 0};
  const std::vector<double> covariance{1, 0.2, 0.2, 1};
  const double radius = 0.4;
  const double limit = 0.9;

 private:
  std::filesystem::path first_folder_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};
