#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/base/parameters.hpp"

namespace pqvp::test {

using Keys = std::map<std::string, std::string>;

/// `config` after these keys are set. Throws std::out_of_range for one that it does not declare.
template <typename Config>
Config with_keys(Config config, const Keys& keys) {
  std::vector<Parameter> parameters;
  config.declare(ParameterScope(parameters));
  std::map<std::string, const Parameter*> by_key;
  for (const Parameter& parameter : parameters) by_key[parameter.key] = &parameter;
  for (const auto& [key, value] : keys) by_key.at(key)->set(value);
  return config;
}

}  // namespace pqvp::test
