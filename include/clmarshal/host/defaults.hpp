#pragma once

#include <map>
#include <string>
#include <vector>

namespace clmarshal {

/// Values for destination fields that have no source, by path: {{"color", {1, 1, 1, 1}}, {"m.density", {0}}}.
/// One number serves every component, and every element of an array gets the same value.
using Defaults = std::map<std::string, std::vector<double>>;

}  // namespace clmarshal
