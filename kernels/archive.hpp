#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

#include "inandout/error.hpp"

namespace inandout {

/// Turns values into bytes or bytes into values, so that one function can describe both directions.
/// The bytes are in the machine's own layout.
class Archive {
 public:
  /// For saving.
  Archive() = default;
  /// For loading.
  explicit Archive(std::string bytes) : bytes_(std::move(bytes)), loading_(true) {}

  bool loading() const { return loading_; }
  const std::string& bytes() const { return bytes_; }
  /// The bytes that are still to be loaded.
  std::size_t unread() const { return bytes_.size() - read_; }

  /// Each value is plain data, or a vector or string of it.
  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  /// A vector of records, each described by `transfer_item`. It grows as it is loaded, so a false count
  /// costs no memory.
  template <class Items, class Transfer>
  void list(Items& items, const Transfer& transfer_item) {
    const std::uint64_t count = transfer_count(items.size(), 1);
    if (loading_) items.clear();
    for (std::size_t i = 0; i < count; ++i) transfer_item(loading_ ? items.emplace_back() : items[i]);
  }

  template <class Value>
  Value next() {
    Value value{};
    transfer(value);
    return value;
  }

  template <class... Values>
  static std::string of(Values... values) {
    Archive archive;
    archive(values...);
    return std::move(archive.bytes_);
  }

 private:
  template <class Value>
  void transfer(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      copy(&value, sizeof value);
    } else {
      const std::uint64_t count = transfer_count(value.size(), sizeof(*value.data()));
      if (loading_) value.resize(count);
      if (count > 0) copy(value.data(), count * sizeof(*value.data()));
    }
  }

  std::uint64_t transfer_count(std::uint64_t count, std::size_t item_size) {
    transfer(count);
    if (loading_) require(count, item_size);
    return count;
  }

  void require(std::size_t count, std::size_t item_size = 1) const {
    if (count > unread() / item_size) throw InputError("the saved state is cut short");
  }

  void copy(void* data, std::size_t size) {
    if (loading_) {
      require(size);
      std::memcpy(data, &bytes_[std::exchange(read_, read_ + size)], size);
    } else {
      bytes_.append(static_cast<const char*>(data), size);
    }
  }

  std::string bytes_;
  std::size_t read_ = 0;
  bool loading_ = false;
};

}  // namespace inandout
