#include "runtime/session/Session.h"

#include "jit/CallsProgram.h"
#include "jit/workspace/LocalStatics.h"
#include "jit/workspace/ProgramThreads.h"
#include "runtime/frontend/Frontend.h"
#include "runtime/frontend/SourceFile.h"
#include "runtime/link/LibrarySearch.h"
#include "runtime/report/Output.h"
#include "runtime/session/Hooks.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/SaveAndRestore.h"

#include <chrono>
#include <cxxabi.h>
#include <typeinfo>
#include <unistd.h>

using namespace llvm;

namespace hone::runtime {
namespace {

/// What the hooks need, and what they find, while an input runs on this thread.
struct Run {
  const CompiledInput *input;
  std::string shown, uncaught;
};
thread_local Run *currentRun = nullptr;

void show(const void *value) {
  if (currentRun && currentRun->input && currentRun->input->print)
    currentRun->shown = currentRun->input->print(value);
}

void noteUncaught(const std::type_info *type, const char *what) {
  std::string &text = currentRun->uncaught = "uncaught exception";
  if (type)
    text += " of type " +
            demangle(std::string("_ZTI") + type->name()).substr(StringRef("typeinfo for ").size());
  if (what)
    text += std::string(": ") + what;
}

[[noreturn]] void fail(const char *cause) {
  jit::FaultGuard::fail(cause);
  // The host has called the code itself.
  std::abort();
}

/// A flag such as `-x c` applies to the files after it, so this one tells the session's language.
constexpr const char *placeholderFile = "session.cpp";
constexpr const char *preludeName = "<prelude>";

} // namespace

Session::Session(std::shared_ptr<Runtime> runtime, Inputs inputs)
    : runtime(std::move(runtime)), inputs(std::move(inputs)) {}

Session::~Session() { consumeError(reset()); }

Error Session::start() {
  std::vector<std::string> words = inputs.arguments;
  words.emplace_back(placeholderFile);
  if (Error error = Arguments::parse(words).moveInto(arguments))
    return error;
  if (arguments.sources.empty() || arguments.sources.back().name != placeholderFile)
    return createStringError("the option '" + inputs.arguments.back() + "' needs a value");
  language = arguments.sources.back().language;
  arguments.sources.pop_back();
  if (arguments.uses(Language::C) && !arguments.uses(Language::Cxx))
    language = Language::C;
  if (language != Language::C && language != Language::Cxx)
    return createStringError("a session's language is c or c++");

  if (Error error = inputs.holdModules().moveInto(linkedModules))
    return error;
  if (Error error = jit::FaultGuard::create([this](const void *address) {
                      return any_of(workspaces,
                                    [&](const auto &each) { return each->holdsCode(address); });
                    }).moveInto(guard))
    return error;
  return ensureStarted();
}

Error Session::ensureStarted() {
  if (isRunning)
    return createStringError("the session is running code, which can't use the session itself");
  if (isOpen)
    return Error::success();
  steps.clear();
  Error error = open();
  isOpen = !error;
  firstUserStep = steps.size();
  return error;
}

Error Session::open() {
  jit::LibraryInputs linked = inputs.describeHost(*runtime, linkedModules);
  Arguments withLanguage = arguments;
  withLanguage.sources.push_back({placeholderFile, language});
  if (Error error = findNativeInputs(withLanguage).moveInto(linked.native))
    return error;
  // The user's come after the files that may define what they need.
  std::vector<jit::NativeInput> libraries = linked.native;
  erase_if(libraries, std::mem_fn(&jit::NativeInput::implicit));
  erase_if(linked.native, std::not_fn(&jit::NativeInput::implicit));
  jit::addLocalStaticHooks(linked.hostSymbols);
  jit::addThreadHooks(linked.hostSymbols);
  linked.hostSymbols[showHook] = reinterpret_cast<void *>(show);
  linked.hostSymbols[uncaughtHook] = reinterpret_cast<void *>(noteUncaught);
  linked.hostSymbols[failHook] = reinterpret_cast<void *>(fail);
  auto made = runtime->engine->createWorkspace(std::move(linked));
  if (!made)
    return made.takeError();
  workspaces.push_front(std::move(*made));
  workspace().onFailedCall = [](const jit::Symbol &function, const std::string &cause) {
    jit::FaultGuard::fail(
        ("cannot call '" + demangle(jit::sourceName(function.name)) + "': " + cause).c_str());
  };

  const IncrementalCompiler::Program program{
      std::bind_front(&jit::Workspace::strengthOf, &workspace()),
      std::bind_front(&jit::Workspace::find, &workspace())};
  compiler.emplace(
      *guard,
      [this, program, flags = withLanguage.compilerFlagsFor(language)] {
        return IncrementalCompiler::create(language, flags, program, diagnostics);
      },
      diagnostics);
  runner = nullptr;
  exceptionLibrary = nullptr;
  if (Error error = execute(Kind::Prelude, preludeName, prelude).takeError())
    return error;
  runner = reinterpret_cast<decltype(runner)>(workspace().find(catchingRunner));
  exceptionLibrary = static_cast<ExceptionLibrary *>(workspace().find(exceptionLibraryName));

  if (Error error = libraries.empty() ? Error::success() : loadNative(std::move(libraries)))
    return error;
  for (const SourceInput &source : arguments.sources)
    if (Error error = loadSource(source))
      return error;
  return Error::success();
}

Error Session::run(function_ref<void()> work, const CompiledInput *input, std::string *shown) {
  Run outcome{input, {}, {}};
  const SaveAndRestore nesting(currentRun, &outcome);
  const SaveAndRestore running(isRunning, true);
  const ExceptionScope exceptions(exceptionLibrary);
  Error error = guard->runProgram(work);
  if (!outcome.uncaught.empty())
    return joinErrors(createStringError(outcome.uncaught), std::move(error));
  if (shown)
    *shown = std::move(outcome.shown);
  return error;
}

CALLS_PROGRAM void Session::callEntries(const Step &step) const {
  for (void (*entry)() : step.entries)
    runner ? runner(entry) : entry();
}

Expected<CompiledInput> Session::add(Kind kind, StringRef name, StringRef text) {
  Expected<CompiledInput> compiled = compiler->compile(kind, name, text);
  if (!compiled)
    return compiled;
  Step step;
  step.isCompiled = true;
  step.declares = compiled->declares;
  if (!compiled->units.empty())
    if (Error error = workspace().add(std::move(compiled->units)).moveInto(step.change))
      return joinErrors(std::move(error), compiler->undo());
  // What has just been defined is likely to be called next.
  if (compiled->entries.empty())
    workspace().compileAhead(step.change);
  for (const std::string &entry : compiled->entries)
    step.entries.push_back(reinterpret_cast<void (*)()>(workspace().find(entry)));
  for (const std::string &handle : compiled->destructorHandles)
    step.destructorHandles.push_back(workspace().find(handle));
  steps.push_back(std::move(step));
  return compiled;
}

Expected<Session::Value> Session::execute(Kind kind, StringRef name, StringRef text) {
  Expected<CompiledInput> compiled = add(kind, name, text);
  if (!compiled)
    return compiled.takeError();
  Value value{compiled->type, {}};
  if (Error error = run(
          [&] {
            initialize();
            callEntries(steps.back());
          },
          &*compiled, &value.text))
    return joinErrors(std::move(error), popStep());
  return value;
}

void Session::initialize() {
  static char *words[] = {program_invocation_name, nullptr};
  workspace().initialize({1, words, environ});
}

Expected<Session::Value> Session::evaluate(StringRef code) {
  if (Error error = ensureStarted())
    return error;
  Expected<Value> value =
      execute(Kind::Input, ("<input " + Twine(inputCount + 1) + ">").str(), code);
  inputCount += !value.errorIsA<IncompleteInput>();
  return value;
}

Error Session::load(const std::string &file) {
  if (Error error = ensureStarted())
    return error;
  if (StringRef(file).starts_with("-") && (!StringRef(file).starts_with("-l") || file.size() == 2))
    return createStringError("'" + file + "' is neither a file nor -lNAME");
  Expected<Arguments> parsed = Arguments::parse({file, placeholderFile});
  if (!parsed)
    return parsed.takeError();
  parsed->sources.pop_back();
  if (!parsed->sources.empty())
    return loadSource(parsed->sources.front());
  parsed->libraryFolders = arguments.libraryFolders;
  Expected<std::vector<jit::NativeInput>> native = findNativeInputs(*parsed);
  return native ? loadNative(std::move(*native)) : native.takeError();
}

Error Session::loadNative(std::vector<jit::NativeInput> files) {
  std::optional<Error> outcome;
  Error fault = run([&] {
    outcome = workspace().addNative(std::move(files));
    initialize();
  });
  return joinErrors(outcome ? std::move(*outcome) : Error::success(), std::move(fault));
}

Error Session::loadSource(const SourceInput &source) {
  if (source.language != language)
    return loadUnit(source);
  const auto buffer = inputs.buffers.find(source.name);
  Expected<SourceFile> file =
      SourceFile::read(source, buffer == inputs.buffers.end() ? nullptr : &buffer->second);
  if (!file)
    return file.takeError();
  return execute(Kind::File, file->name(), file->contents->getBuffer()).takeError();
}

/// IR, or source in the other language, is a translation unit of its own.
Error Session::loadUnit(const SourceInput &source) {
  Arguments own = arguments;
  own.sources = {{placeholderFile, language}, source};
  own.compilerFlags = own.compilerFlagsFor(source.language);
  own.sources = {source};
  own.linkInputs.clear();
  Expected<std::vector<Unit>> units = compileSources(
      own, inputs.buffers,
      {.cache = runtime->settings.engine.cache.get(), .keepNames = runtime->settings.wantsNames()},
      diagnostics);
  if (!units)
    return units.takeError();
  Expected<std::vector<jit::NativeInput>> implicit = findNativeInputs(own);
  if (Error error = implicit ? loadNative(std::move(*implicit)) : implicit.takeError())
    return error;

  std::vector<std::unique_ptr<MemoryBuffer>> bitcode;
  bitcode.push_back(std::move(units->front().bitcode));
  Step step;
  if (Error error = workspace().add(std::move(bitcode)).moveInto(step.change))
    return error;
  steps.push_back(std::move(step));
  if (Error error = run([&] { initialize(); }))
    return joinErrors(std::move(error), popStep());
  return Error::success();
}

/// The C library forgets each destructor as it calls it, so one that fails doesn't stop the rest.
Error Session::runDestructors(function_ref<void()> finalize) {
  Error errors = Error::success();
  while (Error error = run(finalize))
    errors = joinErrors(std::move(errors),
                        createStringError("in a destructor: " + toString(std::move(error))));
  return errors;
}

Error Session::destroyObjects(const Step &step) {
  if (step.destructorHandles.empty())
    return Error::success();
  return runDestructors([&] { for_each(reverse(step.destructorHandles), abi::__cxa_finalize); });
}

Error Session::popStep() {
  Error error = destroyObjects(steps.back());
  workspace().undo(steps.back().change);
  if (steps.back().isCompiled)
    error = joinErrors(std::move(error), compiler->undo());
  steps.pop_back();
  return error;
}

Error Session::undo() {
  if (Error error = ensureStarted())
    return error;
  if (none_of(drop_begin(steps, firstUserStep), std::mem_fn(&Step::declares)))
    return createStringError("there is nothing to undo");
  Error errors = Error::success();
  for (bool isLast = false; !isLast;) {
    isLast = steps.back().declares;
    errors = joinErrors(std::move(errors), popStep());
  }
  return errors;
}

Error Session::reset() {
  if (isRunning)
    return ensureStarted();
  Error errors = Error::success();
  for (const Step &step : reverse(steps))
    errors = joinErrors(std::move(errors), destroyObjects(step));
  if (!steps.empty())
    errors = joinErrors(std::move(errors), runDestructors([&] { workspace().finalize(); }));
  if (isOpen)
    writeReport(runtime->settings, [&] { return cantFail(report()); });
  steps.clear();
  isOpen = false;
  inputCount = 0;
  return errors;
}

Expected<std::string> Session::typeOf(StringRef expression) {
  std::string type;
  if (Error error = ensureStarted())
    return error;
  if (Error error = compiler->ask([&](IncrementalCompiler &current) {
        return current.typeOf(expression.rtrim("; \t\n")).moveInto(type);
      }))
    return error;
  return type;
}

Error Session::time(StringRef expression, Rounds rounds) {
  if (Error error = ensureStarted())
    return error;
  auto compile = [&](StringRef text) { return add(Kind::Silent, "<timed>", text).takeError(); };
  // Without its semicolon an expression's value is used, but a statement may need it.
  if (Error error = handleErrors(compile(expression.rtrim("; \t\n")), [&](const IncompleteInput &) {
        diagnostics.clear();
        return compile(expression);
      }))
    return error;
  const Step &step = steps.back();
  auto measure = [&]() -> Error {
    if (step.declares || step.entries.empty())
      return createStringError("only an expression or a statement can be timed");
    for (uint64_t calls = 1; calls;) {
      std::chrono::duration<double> elapsed{};
      if (Error error = run([&] {
            const auto start = std::chrono::steady_clock::now();
            for (uint64_t call = 0; call < calls && currentRun->uncaught.empty(); ++call)
              callEntries(step);
            elapsed = std::chrono::steady_clock::now() - start;
          }))
        return error;
      const SaveAndRestore running(isRunning, true);
      calls = rounds(calls, elapsed.count());
    }
    return Error::success();
  };
  Error error = measure();
  return error ? joinErrors(std::move(error), popStep()) : std::move(error);
}

Expected<std::vector<std::string>> Session::complete(StringRef text) {
  std::vector<std::string> completions;
  if (Error error = ensureStarted())
    return error;
  Error error = compiler->ask([&](IncrementalCompiler &current) {
    completions = current.complete(text);
    return Error::success();
  });
  diagnostics.clear();
  if (error)
    return error;
  return completions;
}

Expected<void *> Session::lookup(StringRef name, const jit::Signature *signature) {
  if (Error error = ensureStarted())
    return error;
  return workspace().lookup(name, signature);
}

Expected<Report> Session::report() {
  if (Error error = ensureStarted())
    return error;
  Report report{{compiler->inputs(), 0, compiler->seconds()}, workspace().report()};
  erase_if(report.library.functions, [](const jit::FunctionReport &function) {
    return function.file == preludeName || StringRef(function.name).starts_with("_ZN6__hone");
  });
  return report;
}

Expected<std::string> Session::list(StringRef name, Listing kind) {
  if (Error error = ensureStarted())
    return error;
  if (Error error = workspace().compile([&](StringRef symbol) { return isCalled(symbol, name); }))
    return error;
  return cantFail(report()).list(name, kind);
}

} // namespace hone::runtime
