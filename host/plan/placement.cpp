#include "host/plan/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <ranges>

#include "inandout/error.hpp"
#include "kernels/batch.hpp"

namespace inandout {
namespace {

/// Room for waves of chains that are large enough to be worth their copies.
constexpr double working_bytes = 32e6;
/// Starting CUDA takes about as long as a few cores need for this.
constexpr double operations_worth_a_gpu = 1e11;

std::vector<int> parse_gpus(std::string_view device) {
  if (device == "cuda") return {0};
  const auto malformed = [&] {
    return InputError(fmt::format("unknown device '{}': use auto, cpu, cuda or cuda:0,1", device));
  };
  if (!device.starts_with("cuda:") || device.size() == 5) throw malformed();
  std::vector<int> gpus;
  for (const auto item : std::views::split(device.substr(5), ',')) {
    int gpu = -1;
    const auto [end, error] = std::from_chars(item.data(), item.data() + item.size(), gpu);
    if (error != std::errc() || end != item.data() + item.size() || gpu < 0) throw malformed();
    if (std::ranges::count(gpus, gpu) > 0)
      throw InputError(fmt::format("device '{}' names GPU {} twice", device, gpu));
    gpus.push_back(gpu);
  }
  return gpus;
}

/// Empty where the GPU can be used.
std::string fault_of(int gpu, std::size_t bytes, const Oracle* oracle) {
  try {
    require_usable(gpu, bytes);
    if (oracle == nullptr) return {};
    // An oracle brings kernels and data of its own.
    const GpuScope scope(gpu);
    oracle->make_gpu_walker(0);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

/// Empty unless the CPU would be done sooner.
std::string slowness_of(int gpu, const Demand& demand) {
  if (!demand.gpu_seconds) return {};
  const double ratio = demand.gpu_seconds(card_of(gpu)) / demand.cpu_seconds;
  if (ratio <= 1) return {};
  return fmt::format(
      "in double precision it would take about {:.1f} times as long as all of the CPU's cores; to use it "
      "anyway, give cuda:{} as the device",
      ratio, gpu);
}

Placement choose_automatically(const Demand& demand, const Progress& progress) {
  if (demand.operations < operations_worth_a_gpu) return {};
  std::string why_none;
  std::vector<int> gpus(cuda_device_count(why_none));
  if (gpus.empty() && has_faulty_driver()) progress.warn("using the CPU, as no GPU can be used: " + why_none);
  std::iota(gpus.begin(), gpus.end(), 0);
  if (demand.gpu_seconds)
    std::ranges::stable_sort(gpus, {}, [&](int gpu) { return demand.gpu_seconds(card_of(gpu)); });

  Placement placement;
  std::vector<std::string> passed_over;
  for (const int gpu : gpus) {
    std::string why = slowness_of(gpu, demand);
    if (why.empty())
      why = fault_of(gpu, static_cast<std::size_t>(working_bytes + demand.bytes), demand.oracle);
    if (why.empty()) {
      placement = {{gpu}, {card_of(gpu)}};
      break;
    }
    passed_over.push_back(fmt::format("{}: {}", gpu_name(gpu), why));
  }
  const std::string chosen = placement.on_gpu() ? gpu_name(placement.gpus.front()) : "the CPU";
  for (const std::string& text : passed_over)
    progress.warn(fmt::format("using {}, and not {}", chosen, text));
  return placement;
}

}  // namespace

std::string Placement::name() const {
  if (!on_gpu()) return cpu_name();
  return gpu_name(gpus.front()) + (gpus.size() > 1 ? fmt::format(", first of {} GPUs", gpus.size()) : "");
}

std::string Placement::kind() const {
  const std::string whole = name();
  return whole.substr(whole.find('(') + 1, whole.rfind(')') - whole.find('(') - 1);
}

Placement choose_device(const std::string& device, const Demand& demand, const Progress& progress) {
  if (device == "cpu") return {};
  const Oracle* const oracle = demand.oracle;
  const bool needs_cpu = oracle != nullptr && !oracle->traits().runs_on_gpu;
  if (device == "auto") return needs_cpu ? Placement{} : choose_automatically(demand, progress);

  Placement placement{parse_gpus(device), {}};
  std::string why_none;
  const int count = cuda_device_count(why_none);
  if (count == 0) throw InputError(fmt::format("cannot use device '{}': {}", device, why_none));
  if (const int last = std::ranges::max(placement.gpus); last >= count)
    throw InputError(fmt::format("cannot use GPU {}: this machine has {}, numbered from 0", last, count));
  if (needs_cpu) throw InputError("this oracle runs on the CPU alone: compile it with nvcc to use a GPU");
  // The estimate of memory is generous, so a GPU that was asked for is left to try.
  for (const int gpu : placement.gpus) {
    if (const std::string fault = fault_of(gpu, 0, oracle); !fault.empty())
      throw Error(fmt::format("cannot use {}: {}", gpu_name(gpu), fault));
    placement.cards.push_back(card_of(gpu));
  }
  return placement;
}

}  // namespace inandout
