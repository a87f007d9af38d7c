// clarica._engine: the engine on contiguous arrays. clarica/__init__.py is the interface.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <clarica/version.hpp>
#include <mutex>

#include "engine/engine.hpp"

namespace {

namespace nb = nanobind;
using clarica::engine::Engine;

template <class T>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

/// An engine that Python's threads may share: each call gives up the GIL, and takes its own lock.
class SharedEngine {
 public:
  SharedEngine(int rate, int channels, const std::string& preset,
               const std::optional<std::filesystem::path>& model,
               std::optional<float> max_attenuation_db, bool link_channels, int block_size) {
    if (model && model->empty()) clarica::kit::refuse("the model's path is empty");
    engine_ = clarica::engine::make_factory({.preset = preset, .model_file = model.value_or("")})
                  ->make({.sample_rate = rate,
                          .channels = channels,
                          .link_channels = link_channels,
                          .max_attenuation_db = max_attenuation_db,
                          .block_size = block_size},
                         {});
  }

  template <class Work>
  auto with(Work work) {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return work(*engine_);
  }

 private:
  std::unique_ptr<Engine> engine_;
  std::mutex mutex_;
};

template <class T>
void process_in_place(SharedEngine& self, const Array<T>& samples) {
  const std::span<T> block(samples.data(), samples.size());
  self.with([=](Engine& engine) { engine.process(block, block); });
}

void enhance_in_place(SharedEngine& self, const Array<float>& samples) {
  const std::span<float> signal(samples.data(), samples.size());
  self.with([=](Engine& engine) { std::ranges::copy(engine.enhance(signal), signal.begin()); });
}

void set_max_attenuation(SharedEngine& self, float decibels) {
  clarica::kit::require_range("max_attenuation_db", decibels, 0, clarica::unlimited_attenuation_db);
  self.with([=](Engine& engine) { engine.set_max_attenuation_db(decibels); });
}

template <auto Member>
auto call(SharedEngine& self) {
  return self.with([](Engine& engine) { return (engine.*Member)(); });
}

}  // namespace

NB_MODULE(_engine, module) {  // NOLINT(performance-unnecessary-value-param)
  module.attr("version") = std::string(clarica::library_version);
  const nb::exception<clarica::ModelError> model_error(module, "ModelError", PyExc_ValueError);
  nb::class_<SharedEngine>(module, "Engine")
      .def(nb::init<int, int, const std::string&, const std::optional<std::filesystem::path>&,
                    std::optional<float>, bool, int>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
           nb::arg())
      .def("process", process_in_place<float>, nb::arg().noconvert())
      .def("process", process_in_place<std::int16_t>, nb::arg().noconvert())
      .def("enhance", enhance_in_place, nb::arg().noconvert())
      .def("reset", call<&Engine::reset>)
      .def("latency", call<&Engine::latency>)
      .def("voice_probability", call<&Engine::voice_probability>)
      .def("max_attenuation_db", call<&Engine::max_attenuation_db>)
      .def("set_max_attenuation_db", set_max_attenuation);
}
