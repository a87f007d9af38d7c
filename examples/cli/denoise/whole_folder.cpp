#include "denoise/whole_folder.hpp"

#include <algorithm>
#include <atomic>
#include <clarica/core/parallel.hpp>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "denoise/one_file.hpp"
#include "files/listing.hpp"
#include "files/progress.hpp"
#include "text.hpp"

namespace clarica::cli {
namespace {

struct Task {
  FileJob job;
  std::uintmax_t bytes = 0;
  std::string failure{};
};

std::vector<Task> plan_tasks(const FileJob& job) {
  const auto& [input, output] = std::tie(job.input, job.output);
  std::vector<Task> tasks;
  std::map<fs::path, fs::path> sources;
  for (const fs::path& file : list_audio_files(input, output)) {
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(file, error);
    Task task{{file, output / file.lexically_relative(input), {}, {}, job.settings},
              error ? 0 : bytes};
    // Links in the output folder can lead two names to one file.
    const auto [first, fresh] = sources.emplace(fs::weakly_canonical(task.job.output, error), file);
    if (!fresh && !error) {
      task.failure = file.string() + ": its output would replace that of " + first->second.string();
    }
    tasks.push_back(std::move(task));
  }
  return tasks;
}

void run_task(Task& task, const EngineFactory& engines, const OutputRules& rules,
              const FileProgress& progress) {
  if (!task.failure.empty()) return;
  try {
    create_folder(task.job.output.parent_path());
    denoise_file(task.job, engines, rules, progress);
  } catch (const FileError& error) {
    task.failure = error.what();
  } catch (const std::exception& error) {
    task.failure = task.job.input.string() + ": " + error.what();
  }
}

void run_tasks(std::vector<Task>& tasks, const EngineFactory& engines, const OutputRules& rules,
               int threads) {
  // The largest go first, so that the threads finish together.
  std::vector<Task*> queue;
  queue.reserve(tasks.size());
  for (Task& task : tasks) queue.push_back(&task);
  std::ranges::sort(queue, std::greater(), &Task::bytes);

  Progress progress;
  std::atomic<std::size_t> done = 0;
  detail::parallel_for(
      queue.size(), detail::thread_count(threads), [&](std::size_t i, std::size_t) {
        const std::string name = queue[i]->job.input.filename().string();
        run_task(*queue[i], engines, rules, [&](double /*seconds*/, double /*fraction*/) {
          progress.show(static_cast<double>(done) / static_cast<double>(queue.size()),
                        std::to_string(done) + "/" + std::to_string(queue.size()) + " " + name);
        });
        ++done;
      });
}

}  // namespace

void create_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(folder, "cannot create this folder: " + error.message());
}

bool denoise_folder(const FileJob& job, const EngineFactory& engines, OutputRules rules,
                    int threads, bool skip_existing) {
  const auto& [input, output] = std::tie(job.input, job.output);
  std::error_code ignored;
  if (fs::equivalent(input, output, ignored)) {
    throw FileError(output, "is the input folder, and an input is never overwritten");
  }
  std::vector<Task> tasks = plan_tasks(job);
  if (tasks.empty()) throw FileError(input, "holds no audio files");
  for (const Task& task : tasks) rules.protect(task.job.input);
  create_folder(output);
  const std::size_t skipped = std::erase_if(tasks, [&](const Task& task) {
    return skip_existing && task.failure.empty() && rules.is_done(task.job.output);
  });
  run_tasks(tasks, engines, rules, threads);

  Progress log;
  std::size_t failed = 0;
  for (const Task& task : tasks) {
    if (task.failure.empty()) continue;
    log.message("clarica: " + task.failure);
    ++failed;
  }
  log.message("Denoised " + std::to_string(tasks.size() - failed) + " of " +
              counted(tasks.size(), "file") + " into " + output.string() +
              (failed > 0 ? "; " + std::to_string(failed) + " failed" : "") +
              (skipped > 0 ? "; " + std::to_string(skipped) + " already there" : ""));
  return failed == 0;
}

}  // namespace clarica::cli
