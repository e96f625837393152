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

  /// Opens the state of a run. One of format 2 has no mark, and starts with a small number instead.
  /// Returns whether the run began in format 2, which it remembers however often it is saved again.
  bool transfer_format(bool began_in_format_2 = false) {
    std::string mark = began_in_format_2 ? "ino+" : "ino3";
    if (loading_ && !bytes_.starts_with("ino")) {
      format_ = 2;
    } else {
      copy(mark.data(), mark.size());
    }
    return format_ == 2 || mark == "ino+";
  }
  int format() const { return format_; }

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
  int format_ = 3;
};

/// Refuses to load on another kind of device, which would round differently and go on to other rows.
/// A device's name gives its kind in parentheses.
inline void transfer_device_kind(Archive& archive, const std::string& device) {
  const std::string kind = device.substr(device.find('('), device.rfind(')') - device.find('(') + 1);
  std::string saved_kind = kind;
  archive(saved_kind);
  if (saved_kind != kind)
    throw InputError("the checkpoint is for another kind of device " + saved_kind + " than " + device);
}

}  // namespace inandout
