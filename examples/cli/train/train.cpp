#include "train/train.hpp"

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "engine/engine.hpp"
#include "train/job.hpp"

namespace clarica::cli {

void add_train_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("train", "Train a model on your own speech and noise");
  const auto job = std::make_shared<TrainingJob>();
  add_paths(command, "SPEECH", job->speech, "Files or folders of clean speech")->required();
  add_path(command, "--output", job->output,
           "The model file; a name ending in .hpp gives a header to embed")
      ->required()
      ->type_name("MODEL");
  const std::map<std::string, TrainingJob::Trainer> trainers{
      {"fastica", TrainingJob::Trainer::fastica},
      {"natural-gradient", TrainingJob::Trainer::natural_gradient},
      {"none", TrainingJob::Trainer::none}};
  command
      .add_option_function<std::string>(
          "--trainer",
          [job, trainers](const std::string& name) { job->trainer = trainers.at(name); },
          "How the basis is learned (default: fastica)")
      ->check(CLI::IsMember(trainers));
  auto* noise = add_paths(command, "--noise", job->noise,
                          "Files or folders of noise: fine-tune the network, and keep the basis "
                          "unless --trainer is given");
  add_paths(command, "--voices", job->voices,
            "Files or folders of rarer voices to keep, such as laughter and song")
      ->needs(noise);
  add_paths(command, "--rooms", job->rooms,
            "Files or folders of measured room responses, to put talkers in")
      ->needs(noise);
  command.add_option("--prior", job->prior, "The prior that the network is trained through")
      ->check(one_of(engine::prior_names))
      ->needs(noise);
  command.add_option("--estimator", job->estimator, "The estimator that it is trained through")
      ->check(one_of(engine::estimator_names))
      ->needs(noise);
  auto* preset = command.add_option("--preset", job->preset, "Whose built-in model to start from")
                     ->check(CLI::IsMember({"default", "studio"}));
  add_path(command, "--model", job->model, "Start from this model, not a built-in one")
      ->needs(noise)
      ->excludes(preset);
  command
      .add_flag("--from-scratch", job->from_scratch,
                "Learn a new basis and a new network, of the same shape")
      ->needs(noise);
  command
      .add_flag("--refine-basis", job->refine_basis,
                "Also turn the basis to lower the network's loss")
      ->needs(noise);
  command
      .add_option_function<int>(
          "--steps", [job](int steps) { job->steps = steps; },
          "Steps for the network (default: " + std::to_string(fine_tuning_steps) + ", or " +
              std::to_string(from_scratch_steps) + " from scratch)")
      ->check(number_in(1, 100'000'000))
      ->needs(noise);
  command
      .add_option("--jobs", job->threads, "Threads for the network (default: all cores, up to 16)")
      ->check(number_in(1, 1024))
      ->needs(noise);
  command.add_flag("--dense", job->dense, "Learn a dense basis, for the hong2004 preset")
      ->excludes(noise)
      ->excludes(preset);
  command.add_flag("--noisy", job->noisy, "The speech holds white noise")->excludes(noise);
  command.add_option("--seed", job->seed, "A seed always gives the same model");
  command.add_flag("--force", job->force, "Replace an existing model");
  command.footer(R"(Examples:
  clarica train speech/ --output my.model
  clarica train speech/ --noise my-fan.wav --output fan.model
  clarica denoise noisy.wav clean.wav --model fan.model

The network's training keeps MODEL.checkpoint until it ends. Repeat the command to resume.)");
  command.callback([job] { run_training(*job); });
}

}  // namespace clarica::cli
