// Typed access to a JSON object. Each fault is an InputError that names the field and its place.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

/// A JSON object that knows where it is in the file, for messages.
class JsonFields {
 public:
  JsonFields(const nlohmann::json& json, std::string place) : json_(json), place_(std::move(place)) {
    if (!json.is_object()) throw InputError(place_ + " is not an object");
  }

  const nlohmann::json::object_t& items() const { return json_.get_ref<const nlohmann::json::object_t&>(); }
  bool has(const std::string& key) const { return json_.contains(key); }
  bool has_whole_number(const std::string& key) const { return has(key) && json_[key].is_number_integer(); }

  bool has_number(const std::string& key) const { return has(key) && json_[key].is_number(); }
  bool has_text(const std::string& key) const { return has(key) && json_[key].is_string(); }
  bool has_object(const std::string& key) const { return has(key) && json_[key].is_object(); }
  /// Some tools write null for what they lack.
  bool has_value(const std::string& key) const { return has(key) && !json_[key].is_null(); }

  JsonFields object(const std::string& key) const {
    return {get(key, &nlohmann::json::is_object, "an object"), place_of(key)};
  }

  const nlohmann::json& array(const std::string& key) const {
    return get(key, &nlohmann::json::is_array, "an array");
  }

  std::vector<JsonFields> objects(const std::string& key) const {
    std::vector<JsonFields> items;
    for (const nlohmann::json& item : array(key)) {
      items.emplace_back(item, place_of(key) + "[" + std::to_string(items.size()) + "]");
    }
    return items;
  }

  std::vector<JsonFields> objects_if_any(const std::string& key) const {
    return has(key) ? objects(key) : std::vector<JsonFields>{};
  }

  std::set<std::string> texts(const std::string& key) const {
    const nlohmann::json& items = array(key);
    if (!std::ranges::all_of(items, &nlohmann::json::is_string)) reject(key, "is not an array of strings");
    return items.get<std::set<std::string>>();
  }

  std::string text(const std::string& key) const {
    return get(key, &nlohmann::json::is_string, "a string").get<std::string>();
  }
  std::string text_or(const std::string& key, const char* absent) const {
    return has(key) ? text(key) : absent;
  }

  std::string name(const std::string& key) const {
    std::string value = text(key);
    if (value.empty()) reject(key, "is empty");
    return value;
  }

  bool is_true(const std::string& key) const {
    return has(key) && get(key, &nlohmann::json::is_boolean, "true or false").get<bool>();
  }

  double amount(const std::string& key) const {
    const auto value = get(key, &nlohmann::json::is_number, "a number").get<double>();
    if (value < 0) reject(key, "is negative");
    return value;
  }

  std::vector<double> amounts(const std::string& key) const {
    const auto is_amount = [](const nlohmann::json& item) {
      return item.is_number() && item.get<double>() >= 0;
    };
    if (!std::ranges::all_of(array(key), is_amount)) reject(key, "is not an array of numbers from 0 up");
    return array(key).get<std::vector<double>>();
  }

  /// Tools that rewrite JSON turn 1000 into 1000.0 or 1e3.
  std::int64_t count_or(const std::string& key, std::int64_t absent) const {
    if (!has(key)) return absent;
    const auto value = get(key, &nlohmann::json::is_number, "a whole number").get<double>();
    if (value != std::floor(value)) reject(key, "is not a whole number");
    if (value < 0 || value >= 0x1p63) reject(key, "is out of range");
    return static_cast<std::int64_t>(value);
  }

  [[noreturn]] void reject(const std::string& key, const std::string& fault) const {
    throw InputError(quote(key) + " in " + place_ + " " + fault);
  }

  static constexpr const char* top_level = "the top level";

 private:
  std::string place_of(const std::string& key) const {
    return (place_ == top_level ? "" : place_ + ".") + escape_controls(key);
  }

  const nlohmann::json& get(const std::string& key, bool (nlohmann::json::*has_type)() const,
                            const char* type) const {
    const auto field = json_.find(key);
    if (field == json_.end()) reject(key, "is missing");
    if (!((*field).*has_type)()) reject(key, std::string("is not ") + type);
    return *field;
  }

  const nlohmann::json& json_;
  std::string place_;
};

}  // namespace wavebench
