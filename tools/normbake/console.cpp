#include "tools/normbake/console.h"

#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace normbake {
namespace {

using Status = BakeResult::Status;

/// A failure shows in `ferror`, which the program checks when it ends.
void write(std::FILE* stream, const std::string& text) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

std::string format_duration(double seconds) {
  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 60) return fmt::format("{:.0f} s", seconds);
  const auto whole = static_cast<int64_t>(seconds);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string describe_files(const BakeResult& bake) {
  std::string text = bake.inputs.empty() ? bake.kernel : bake.inputs[0].string();
  if (bake.inputs.size() > 1) text += fmt::format(" and {} more", bake.inputs.size() - 1);
  for (size_t i = 0; i < bake.written.size(); ++i) text += (i == 0 ? " -> " : ", ") + bake.written[i].string();
  return bake.part.empty() ? text : text + ", " + bake.part;
}

}  // namespace

void print_line(std::string_view text) { write(stdout, printable(text) + "\n"); }

void print_problem(std::string_view text) { write(stderr, printable(text) + "\n"); }

void print_error(const std::exception& error) {
  for (const std::string& message : messages_of(error)) print_problem(message);
}

void print_description(const Description& lines) {
  size_t width = 0;
  for (const auto& line : lines) width = std::max(width, line.first.size() + 1);
  for (const auto& [label, text] : lines) print_line(fmt::format("{:<{}} {}", label + ":", width, text));
}

RunConsole::RunConsole(const Arguments& arguments, std::FILE* log)
    : options_(arguments.run), log_(log), quiet_(arguments.is_on("--quiet")), terminal_(::isatty(STDERR_FILENO) == 1) {
  options_.force = arguments.is_on("--force");
}

RunOptions RunConsole::options() {
  RunOptions options = options_;
  options.keep_results = false;
  options.on_bake = [this](const BakeResult& bake) { show_bake(bake); };
  if (!quiet_) options.on_progress = [this](const Progress& progress) { show_progress(progress); };
  return options;
}

void RunConsole::log(std::string_view line) const { write(log_, printable(line) + "\n"); }

void RunConsole::show_orphans(const RunResult& result) const {
  for (const std::filesystem::path& orphan : result.orphans) {
    const bool is_deleted = std::ranges::binary_search(result.deleted_orphans, orphan);
    log(is_deleted ? "deleted " + orphan.string() + ", which the job file no longer makes"
                   : "orphan " + orphan.string() + ": the job file no longer makes it; --prune deletes it");
  }
}

void RunConsole::show_bake(const BakeResult& bake) {
  if (bake.status == Status::up_to_date || bake.status == Status::cancelled) return;
  clear_bar();
  if (bake.status == Status::failed) print_problem(bake.error);
  if (bake.status == Status::would_build) log(fmt::format("would build {}: {}", describe_files(bake), bake.reason));
  if (bake.status == Status::built && !quiet_) {
    log(fmt::format("built {} ({}; {}, {})", describe_files(bake), bake.scale, format_bytes(bake.bytes_written),
                    format_duration(bake.seconds)));
  }
  const std::string subject = bake.inputs.empty() ? bake.kernel : bake.inputs.front().string();
  if (!bake.warning.empty()) print_problem(fmt::format("{}: warning: {}", subject, bake.warning));
}

void RunConsole::show_progress(const Progress& progress) {
  using namespace std::chrono_literals;
  const auto now = Clock::now();
  const bool redraw = terminal_ && !bar_shown_ && last_shown_ != start_;
  if (!redraw && now - last_shown_ < (terminal_ ? 100ms : 10s)) return;
  last_shown_ = now;
  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string text = fmt::format("{:3.0f}%  {}/{} bakes  {:.0f} Mpx/s", 100 * progress.fraction, progress.bakes_done,
                                 progress.bakes, static_cast<double>(progress.pixels) / 1e6 / seconds);
  if (progress.fraction > 0) text += "  " + format_duration(seconds / progress.fraction - seconds) + " left";
  if (!terminal_) return print_problem("progress: " + text);

  constexpr size_t kBarWidth = 24;
  text =
      fmt::format("[{:<{}}] {}", std::string(static_cast<size_t>(progress.fraction * kBarWidth), '#'), kBarWidth, text);
  winsize window{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) text = text.substr(0, window.ws_col - 1);
  write(stderr, "\r" + text + "\x1b[K");
  bar_shown_ = true;
}

void RunConsole::clear_bar() {
  if (std::exchange(bar_shown_, false)) write(stderr, "\r\x1b[K");
}

ExitStatus RunConsole::finish(const RunResult& result) {
  clear_bar();
  for (const std::string& warning : result.warnings) print_problem("warning: " + warning);
  if (!quiet_) show_orphans(result);
  std::vector<std::string> counts;
  for (const auto& [status, words] : {std::pair{Status::built, "built"}, std::pair{Status::would_build, "to build"},
                                      std::pair{Status::up_to_date, "up to date"}, std::pair{Status::failed, "failed"},
                                      std::pair{Status::cancelled, "cancelled"}}) {
    if (result.count(status) > 0) counts.push_back(fmt::format("{} {}", result.count(status), words));
  }
  if (counts.empty()) counts.emplace_back("nothing to do");
  if (!quiet_) log(fmt::format("{} in {}", fmt::join(counts, ", "), format_duration(result.seconds)));
  return result.succeeded() ? kSucceeded : kFailed;
}

}  // namespace normbake
