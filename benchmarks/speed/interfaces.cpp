// The C library and the plug-in, as they are built and installed.

#include <benchmark/benchmark.h>
#include <clarica/clarica.h>
#include <dlfcn.h>
#include <ladspa.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "material.hpp"
#include "timing.hpp"

namespace clarica::speed {
namespace {

auto c_enhancer(const char* preset, int rate) {
  clarica_options options = clarica_default_options();
  options.preset = preset;
  options.sample_rate = rate;
  clarica_enhancer* enhancer = nullptr;
  clarica_create(&options, &enhancer);
  return std::unique_ptr<clarica_enhancer, void (*)(clarica_enhancer*)>(enhancer, clarica_destroy);
}

void add_c(const Material& material, const char* preset, int rate) {
  const std::string name = std::string("c-") + preset;
  for (const int block : {16, rate / 100, 4096}) {
    add(stream_name(name, rate, block), [=, &material](benchmark::State& state) {
      const auto enhancer = c_enhancer(preset, rate);
      time_blocks(state, material.noisy(rate, stream_seconds), block, [&](auto in, auto out) {
        clarica_process(enhancer.get(), in.data(), out.data(), in.size());
      });
    });
  }
  add("whole/" + name + "/" + std::to_string(rate) + "/600s",
      [=, &material](benchmark::State& state) {
        const std::vector<float> noisy = material.noisy(rate, 600);
        std::vector<float> clean(noisy.size());
        const auto enhancer = c_enhancer(preset, rate);
        while (state.KeepRunning())
          clarica_enhance(enhancer.get(), noisy.data(), clean.data(), noisy.size());
        count_seconds(state, 600);
      });
}

void time_plugin(benchmark::State& state, const std::vector<float>& signal, int rate, int block) {
  void* const library = dlopen(CLARICA_PLUGIN, RTLD_NOW);
  if (library == nullptr) {
    state.SkipWithError(dlerror());
    return;
  }
  const LADSPA_Descriptor& mono =
      *reinterpret_cast<LADSPA_Descriptor_Function>(dlsym(library, "ladspa_descriptor"))(0);
  LADSPA_Handle plugin = mono.instantiate(&mono, rate);
  mono.activate(plugin);
  time_blocks(state, signal, block, [&](auto in, auto out) {
    mono.connect_port(plugin, 2, const_cast<float*>(in.data()));
    mono.connect_port(plugin, 3, out.data());
    mono.run(plugin, in.size());
  });
  mono.cleanup(plugin);
}

}  // namespace

void register_interfaces(const Material& material) {
  for (const int rate : {16000, 48000}) {
    for (const char* preset : {"default", "studio", "light"}) add_c(material, preset, rate);
    for (const int block : {16, rate / 100, 4096}) {
      add(stream_name("plugin", rate, block), [=, &material](benchmark::State& state) {
        time_plugin(state, material.noisy(rate, stream_seconds), rate, block);
      });
    }
  }
}

}  // namespace clarica::speed
