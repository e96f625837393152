#include "host/run/remote_batch.hpp"

#include <array>

#include "kernels/archive.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

enum class Order {
  create,
  read,
  place,
  counters,
  weigh,
  weights,
  log_weights,
  set_log_weights,
  run,
  reserve_draws,
  start_map_back,
  finish_map_back,
  dismiss
};

constexpr std::array problem_arrays{&Problem::normals, &Problem::offsets,  &Problem::precision,
                                    &Problem::slope,   &Problem::coupling, &Problem::basis,
                                    &Problem::shift,   &Problem::lower,    &Problem::upper};
constexpr std::array problem_patterns{&Problem::normal_pattern, &Problem::basis_pattern,
                                      &Problem::coupling_pattern};

template <class T>
std::vector<T> copy_of(std::span<const T> values) {
  return {values.begin(), values.end()};
}

class RemoteBatch final : public Batch {
 public:
  RemoteBatch(Channel& channel, const Problem& problem, const BatchSpec& spec, const std::vector<int>& gpus)
      : Batch(problem, spec, {}),
        channel_(channel),
        draw_size_(static_cast<std::size_t>(spec.chains) * problem.variables()) {
    std::string message =
        Archive::of(Order::create, thread_count(), problem.dimension, spec.walk->id, spec.chains, gpus);
    for (const auto array : problem_arrays) message += Archive::of(copy_of(problem.*array));
    for (const auto member : problem_patterns) {
      const Pattern& pattern = problem.*member != nullptr ? *(problem.*member) : Pattern();
      message += Archive::of(pattern.starts, pattern.columns);
    }
    channel_.send(message);
  }

  std::vector<float> read_draw(int count, int draw) const override {
    return ask<std::vector<float>>(Order::read, count, draw);
  }
  void place(std::span<const float> points) override { tell(Order::place, copy_of(points)); }
  Counters counters() const override { return ask<Counters>(Order::counters); }
  void weigh(const Transition& step) override { tell(Order::weigh, step); }
  WeightSums weights() const override { return ask<WeightSums>(Order::weights); }
  std::vector<double> log_weights() const override { return ask<std::vector<double>>(Order::log_weights); }
  void set_log_weights(std::span<const double> values) override {
    tell(Order::set_log_weights, copy_of(values));
  }
  std::string device() const override { return "another rank"; }
  void run(const Launch& launch, int first_draw) override { tell(Order::run, launch, first_draw); }
  void reserve_draws(int draws, const Dither& dither) override {
    tell(Order::reserve_draws, reserved_draws_ = draws, dither);
  }

  /// It is always a part, and so is always given a space.
  void start_map_back(const RowSpace& into) override {
    into_ = into;
    mapped_draws_ = reserved_draws_;
    tell(Order::start_map_back);
  }

  /// Each draw is a message that lands in its place, as one more copy would cost the first rank a quarter of
  /// its time.
  std::span<const double> finish_map_back() override {
    tell(Order::finish_map_back, draw_size_);
    for (int draw = 0; draw < mapped_draws_; ++draw)
      channel_.receive_into(
          std::as_writable_bytes(std::span(into_.first + draw * into_.draw_stride, draw_size_)));
    return {};
  }

 private:
  template <class... Values>
  void tell(Order order, const Values&... values) const {
    channel_.send(Archive::of(order, values...));
  }

  template <class Answer, class... Values>
  Answer ask(Order order, const Values&... values) const {
    tell(order, values...);
    return Archive(channel_.receive()).next<Answer>();
  }

  Channel& channel_;
  std::size_t draw_size_;
  RowSpace into_;
  int reserved_draws_ = 0;
  int mapped_draws_ = 0;
};

std::unique_ptr<Batch> create(Archive& message, int local_rank) {
  Problem problem;
  BatchSpec spec;
  std::vector<int> gpus;
  Walk walk{};
  message(problem.dimension, walk, spec.chains, gpus);
  spec.walk = descriptor_of(walk);
  std::array<std::vector<double>, problem_arrays.size()> arrays;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    message(arrays[i]);
    problem.*problem_arrays[i] = arrays[i];
  }
  std::array<Pattern, problem_patterns.size()> patterns;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    message(patterns[i].starts, patterns[i].columns);
    problem.*problem_patterns[i] = &patterns[i];
  }
  if (gpus.empty()) return make_cpu_batch(problem, spec);

  std::string why_none;
  const int count = cuda_device_count(why_none);
  if (count == 0) throw Error("the first rank uses a GPU, but here " + why_none);
  return make_cuda_batch(
      problem, spec, gpus.size() > 1 ? gpus[local_rank % gpus.size()] : (gpus.front() + local_rank) % count);
}

void obey(Order order, Archive& message, Batch& batch, Channel& channel) {
  switch (order) {
    case Order::read: {
      const int count = message.next<int>();
      return channel.send(Archive::of(batch.read_draw(count, message.next<int>())));
    }
    case Order::place:
      return batch.place(message.next<std::vector<float>>());
    case Order::counters:
      return channel.send(Archive::of(batch.counters()));
    case Order::weigh:
      return batch.weigh(message.next<Transition>());
    case Order::weights:
      return channel.send(Archive::of(batch.weights()));
    case Order::log_weights:
      return channel.send(Archive::of(batch.log_weights()));
    case Order::set_log_weights:
      return batch.set_log_weights(message.next<std::vector<double>>());
    case Order::run: {
      const auto launch = message.next<Launch>();
      return batch.run(launch, message.next<int>());
    }
    case Order::reserve_draws: {
      const int draws = message.next<int>();
      return batch.reserve_draws(draws, message.next<Dither>());
    }
    case Order::start_map_back:
      return batch.start_map_back({});
    case Order::create:
    case Order::dismiss:
      return;
    case Order::finish_map_back:
      const auto size = message.next<std::size_t>();
      for (auto rows = batch.finish_map_back(); !rows.empty(); rows = rows.subspan(size))
        channel.send({reinterpret_cast<const char*>(rows.data()), size * sizeof(double)});
  }
}

}  // namespace

std::vector<std::unique_ptr<Channel>>& serving_ranks() {
  static std::vector<std::unique_ptr<Channel>> ranks;
  return ranks;
}

std::unique_ptr<Batch> make_remote_batch(Channel& channel, const Problem& problem, const BatchSpec& spec,
                                         const std::vector<int>& gpus) {
  return std::make_unique<RemoteBatch>(channel, problem, spec, gpus);
}

void serve(Channel& channel, int local_rank) {
  Archive message(channel.receive());
  auto order = message.next<Order>();
  while (order != Order::dismiss)
    with_threads(message.next<int>(), [&] {
      const auto batch = create(message, local_rank);
      while (true) {
        message = Archive(channel.receive());
        order = message.next<Order>();
        if (order == Order::create || order == Order::dismiss) return;
        obey(order, message, *batch, channel);
      }
    });
}

void dismiss(Channel& channel) { channel.send(Archive::of(Order::dismiss)); }

}  // namespace inandout
